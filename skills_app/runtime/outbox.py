"""Sending traces and their sequels in the background, in order."""

import atexit
import json
import logging
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from skills_app.runtime.cleaning import as_json
from skills_app.runtime.console import Console, ConsoleError
from skills_app.runtime.threads import after_fork, in_thread

log = logging.getLogger(__package__)

MOST_ITEMS = 10_000
MOST_BYTES = 32 * 1024 * 1024
EXIT_SECONDS = 2
_BATCH_ITEMS = 200
_BATCH_BYTES = 1024 * 1024
# A short wait gathers a busy agent's traces into few requests.
_GATHER_SECONDS = 0.25
_LONGEST_PAUSE = 30
# A console that is up and fails this often on one batch will never take it.
_TRIES_ON_A_CRASH = 5

Method = Literal["POST", "PATCH"]


class _Item(NamedTuple):
    method: Method
    body: bytes


class Outbox:
    """Sends traces to the console in the background.

    With no console, it takes everything and sends nothing.
    """

    def __init__(self, console: Console | None) -> None:
        self._console, self._is_closed = console, False
        self._reset()
        if console:
            after_fork(self._reset)
            atexit.register(self.close)

    def put(self, method: Method, build: Callable[[], dict[str, Any]]) -> None:
        """Queues something to send.

        Never waits for the console, and never raises. When it is full, the oldest go.
        """
        if self._console is None or self._is_closed:
            return
        try:
            text = json.dumps(as_json(build()), ensure_ascii=False)
            self._add(_Item(method, text.encode(errors="replace")), self._console)
        except Exception:
            log.exception("A trace could not be queued.")

    def flush(self, seconds: float) -> bool:
        with self._changed:
            if not self._is_idle():
                self._hurry.set()
            return self._changed.wait_for(self._is_idle, seconds)

    def close(self) -> None:
        if not self._is_closed and not self.flush(EXIT_SECONDS):
            log.warning("Some traces had not reached the console, and are lost.")
        atexit.unregister(self.close)
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        self._hurry.set()

    def _reset(self) -> None:
        """After a fork too: what was waiting is the parent's to send."""
        self._waiting: deque[_Item] = deque()
        self._bytes = 0
        self._has_thread = self._is_sending = self._has_dropped = False
        self._changed, self._hurry = threading.Condition(), threading.Event()

    def _is_idle(self) -> bool:
        return not (self._waiting or self._is_sending)

    def _add(self, item: _Item, console: Console) -> None:
        with self._changed:
            self._waiting.append(item)
            self._bytes += len(item.body)
            while len(self._waiting) > MOST_ITEMS or self._bytes > MOST_BYTES:
                self._take()
                if not self._has_dropped:
                    log.warning("Too many traces are waiting, so the oldest are being dropped.")
                self._has_dropped = True
            if not self._has_thread:
                in_thread(lambda: self._send_all(console))
                self._has_thread = True
            self._changed.notify_all()

    def _take(self) -> _Item:
        item = self._waiting.popleft()
        self._bytes -= len(item.body)
        return item

    def _send_all(self, console: Console) -> None:
        while batch := self._next_batch():
            # A sequel is queued after its trace, so this order never sends it first.
            for method in ("POST", "PATCH"):
                try:
                    self._deliver(console, method, [i.body for i in batch if i.method == method])
                except Exception:
                    log.exception("Some traces could not be sent.")

    def _next_batch(self) -> list[_Item]:
        """Empty once closed."""
        with self._changed:
            self._is_sending = False
            if was_idle := self._is_idle():
                self._has_dropped = False
                self._hurry.clear()
                self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
        if was_idle:
            self._hurry.wait(_GATHER_SECONDS)
        with self._changed:
            batch: list[_Item] = []
            size = 0
            while self._waiting and len(batch) < _BATCH_ITEMS and size < _BATCH_BYTES:
                batch.append(self._take())
                size += len(batch[-1].body)
            self._is_sending = bool(batch)
        return [] if self._is_closed else batch or self._next_batch()

    def _deliver(self, console: Console, method: str, bodies: list[bytes]) -> None:
        """Repeating is safe: the console stores an id once, and a sequel only sets values."""
        failures = crashes = 0
        while bodies and not self._is_closed:
            try:
                for reason in dict.fromkeys(console.send(method, bodies)):
                    log.warning("The console rejected a trace. %s", reason)
                return
            except ConsoleError as error:
                crashes += error.status == 500 and console.is_up()
                if error.status in (400, 413) or crashes >= _TRIES_ON_A_CRASH:
                    self._deliver_halves(console, method, bodies, error)
                    return
                if not failures:
                    log.warning("Traces are waiting to be sent. %s", error)
            failures += 1
            self._hurry.wait(min(2 ** min(failures, 10) / 8, _LONGEST_PAUSE))
            self._hurry.clear()

    def _deliver_halves(
        self, console: Console, method: str, bodies: list[bytes], error: ConsoleError
    ) -> None:
        """So that one trace that cannot be taken costs no other."""
        if half := len(bodies) // 2:
            self._deliver(console, method, bodies[:half])
            self._deliver(console, method, bodies[half:])
        else:
            log.warning("A trace was dropped. %s", error)
