"""Named locks among all of a console's processes. One that dies lets go of them at once.

On PostgreSQL they are advisory locks. With SQLite all processes share a folder, so they are files.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from threading import Lock
from time import sleep

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from skills_app.jobs.side_connection import side_connection

_POLL_SECONDS = 0.01
_Taken = tuple[int, Callable[[], object]]

# The threads of this process share one session, to which PostgreSQL would give a lock twice.
_held: set[int] = set()
_taking = Lock()
_queues: dict[str, Lock] = {}


@contextmanager
def locked(name: str, places: int = 1) -> Iterator[None]:
    """Hold the named lock, first waiting until fewer than `places` others hold it."""
    # One waiter asks for the whole process, and newcomers line up behind it.
    with _queues.setdefault(name, Lock()):
        while not (taken := _take(_keys(name, places))):
            sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        _let_go(taken)


@contextmanager
def locked_if_free(name: str) -> Iterator[bool]:
    taken = _take(_keys(name, 1))
    try:
        yield bool(taken)
    finally:
        if taken:
            _let_go(taken)


@cache
def _keys(name: str, places: int) -> list[int]:
    hashes = (hashlib.sha256(f"{name} {place}".encode()).digest() for place in range(places))
    return [int.from_bytes(each[:7]) for each in hashes]


def _take(keys: Sequence[int]) -> _Taken | None:
    take = _take_advisory if connection.vendor == "postgresql" else _take_file
    with _taking:
        free = [key for key in keys if key not in _held]
        if taken := take(free) if free else None:
            _held.add(taken[0])
        return taken


def _let_go(taken: _Taken) -> None:
    key, release = taken
    try:
        release()
    finally:
        _held.discard(key)


def _take_advisory(keys: Sequence[int]) -> _Taken | None:
    # CASE stops at the first that it gets. A WHERE with a LIMIT may lock more than it returns.
    tries = " ".join(f"WHEN pg_try_advisory_lock({key}) THEN {key}" for key in keys)
    if (key := side_connection.run(f"SELECT CASE {tries} END", ())) is None:
        return None
    return key, partial(side_connection.run, "SELECT pg_advisory_unlock(%s)", [key])


def _take_file(keys: Sequence[int]) -> _Taken | None:
    for key in keys:
        lock = _file_lock(Path(settings.CONSOLE_HOME), key)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        return key, lock.release
    return None


@cache
def _file_lock(home: Path, key: int) -> FileLock:
    return FileLock(home / "locks" / f"{key:x}", thread_local=False)
