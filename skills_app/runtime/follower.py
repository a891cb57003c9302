"""Keeping up with a source of releases."""

import logging
import threading

from skills_app.runtime.releases import Release, ReleaseError, Serving
from skills_app.runtime.sources import Source
from skills_app.runtime.threads import after_fork, in_thread

log = logging.getLogger(__package__)


class Follower:
    """Keeps the release that is served up to date.

    Readers never wait: what is served is replaced whole, and only by something good.
    """

    def __init__(self, source: Source, seconds: float | None) -> None:
        self._source, self._seconds, self._complaint = source, seconds, ""
        self._is_closed = False
        self._reset()
        kept = source.kept()
        self._serving: Serving = kept or source.fetch(None)
        if kept:
            self.refresh()
        after_fork(self._reset)
        self._start()

    def release_for(self, conversation_id: str) -> Release:
        self._start()
        return self._serving.release_for(conversation_id)

    def refresh(self) -> bool:
        # One at a time, or a slow answer could undo a later rollback.
        with self._fetching:
            try:
                self._serving, self._complaint = self._source.fetch(self._serving), ""
            except Exception as error:
                if self._complaint != (complaint := str(error) or repr(error)):
                    is_bug = not isinstance(error, ReleaseError)
                    log.warning("The last good release stays in use. %s", error, exc_info=is_bug)
                self._complaint = complaint
            return not self._complaint

    def close(self) -> None:
        self._is_closed = True
        self._stopping.set()

    def _reset(self) -> None:
        self._fetching, self._started = threading.Lock(), threading.Lock()
        self._stopping = threading.Event()

    def _start(self) -> None:
        # The lock is never released, so each process starts one thread.
        if self._seconds and not self._is_closed and self._started.acquire(blocking=False):
            in_thread(self._follow)

    def _follow(self) -> None:
        while not self._stopping.wait(self._seconds):
            self.refresh()
