"""Keeping a claim on work alive for as long as this process is."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event, Thread

from django.db import Error as DatabaseFault
from django.db import connection
from django.utils import timezone

LEASE = timedelta(seconds=30)
# Moves the end of one lease.
Extend = Callable[[datetime], object]

_held: set[Extend] = set()
logger = logging.getLogger(__name__)


@contextmanager
def renewing(extend: Extend) -> Iterator[None]:
    """Keep extending a lease, from a thread, because one slow reply can outlast it."""
    finished = Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            _move(extend, timezone.now() + LEASE)
            connection.close()

    Thread(target=renew, daemon=True).start()
    _held.add(extend)
    try:
        yield
    finally:
        _held.discard(extend)
        finished.set()


def hand_back() -> None:
    """End this process's leases as it stops, so that others need not wait for them to run out."""
    for extend in list(_held):
        _move(extend, timezone.now())


def _move(extend: Extend, until: datetime) -> None:
    try:
        extend(until)
    except DatabaseFault:
        logger.exception("A lease could not be changed")
