"""The confirmations that users have been asked for, and may still give."""

import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from skills_app.core.record import digest
from skills_app.core.routing.confirmation import OPEN_FOR
from skills_app.core.routing.reservations import opens_with_no
from skills_app.runtime.inputs import Request
from skills_app.runtime.recent import Recent

log = logging.getLogger(__package__)

MOST_CONVERSATIONS = 5_000


class Confirmations:
    """Each token stands for one call of one turn, until it is spent, withdrawn or too old.

    A token is an empty file in its conversation's folder, so that any of the agent's processes can
    spend it and only one succeeds. With no folder or no conversation id, it is held in memory.
    """

    def __init__(self, cache: Path | None, source: str) -> None:
        self._folder = cache and cache / "confirmations" / _hashed(source)
        # By conversation, when each was issued, oldest first.
        self._held: Recent[dict[str, float]] = Recent(MOST_CONVERSATIONS)
        self._lock, self._swept = threading.Lock(), 0.0

    def issue(self, request: Request, call: str) -> str:
        """A new token for the call that has this fingerprint."""
        token = secrets.token_hex(16)
        talk, name = _talk(request), _name(request, call, token)
        if not (request.conversation_id and self._write(talk, name)):
            with self._lock:
                held = self._held.get(talk) or {}
                while held and _is_old(held[oldest := next(iter(held))]):
                    del held[oldest]
                held[name] = time.time()
                self._held.put(talk, held)
        return token

    def is_open(self, request: Request, call: str, token: str) -> bool:
        talk, name = _talk(request), _name(request, call, token)
        issued = (self._held.get(talk) or {}).get(name)
        if issued is None and self._folder:
            with suppress(OSError):
                issued = (self._folder / talk / name).stat().st_mtime
        return issued is not None and not _is_old(issued)

    def spend(self, request: Request, call: str, token: str) -> bool:
        """Uses a token up. True for one caller only."""
        is_open = self.is_open(request, call, token)
        return is_open and self._remove(_talk(request), _name(request, call, token))

    def withdraw(self, request: Request, *, keep_own: bool) -> None:
        """Ends the conversation's tokens. `keep_own` spares those of the request's own turn."""
        talk = _talk(request)
        with self._lock:
            names = list(self._held.get(talk) or ())
        if self._folder and request.conversation_id:
            with suppress(OSError):
                names += [path.name for path in (self._folder / talk).iterdir()]
        own = _hashed(request.said) if keep_own and names else None
        # With no id at all, only its words tell a conversation. A bare "no" may be for any.
        is_known = request.conversation_id or request.user_id
        ends_all = is_known or (len(request.said) == 1 and opens_with_no(request.said[0]))
        before = _hashed(request.said[:-1])
        for name in names:
            turn = name.partition("-")[0]
            if turn != own and (ends_all or turn == before):
                self._remove(talk, name)

    def _remove(self, talk: str, name: str) -> bool:
        with self._lock:
            if (self._held.get(talk) or {}).pop(name, None) is not None:
                return True
        if self._folder:
            with suppress(OSError):
                (self._folder / talk / name).unlink()
                return True
        return False

    def _write(self, talk: str, name: str) -> bool:
        if self._folder is None:
            return False
        if _is_old(self._swept):
            self._swept = time.time()
            _sweep(self._folder)
        path, now = self._folder / talk / name, time.time()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch()
            # By this clock, since a file server has its own.
            os.utime(path, (now, now))
        except OSError as error:
            log.warning("Only this process can take the confirmation. %s", error)
            return False
        return True


def _sweep(folder: Path) -> None:
    """Removes the conversations in which nothing has been asked lately."""
    with suppress(OSError):
        for talk in folder.iterdir():
            with suppress(OSError):
                if _is_old(talk.stat().st_mtime):
                    for token in talk.iterdir():
                        token.unlink()
                    talk.rmdir()


def _talk(request: Request) -> str:
    return _hashed([request.conversation_id, request.user_id])


def _name(request: Request, call: str, token: str) -> str:
    return f"{_hashed(request.said)}-{_hashed([call, token])}"


def _hashed(value: Any) -> str:
    return digest(value)[-32:]


def _is_old(issued: float) -> bool:
    return time.time() - issued > OPEN_FOR.total_seconds()
