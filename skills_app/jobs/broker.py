"""Telling workers that a row is worth a look. A lost message only delays: the sweep repeats it."""

import logging
from threading import Thread
from time import monotonic

from celery import current_app

_WAIT_SECONDS = 1
# After a failure nothing is tried for this long, so that an action waits once at most.
_PAUSE_SECONDS = 3
_paused_until = 0.0
logger = logging.getLogger(__name__)


def send(task: str, pk: int) -> None:
    """Ask a worker to run a task of `skills_app.tasks`. Never raises; waits a second at most."""
    if monotonic() < _paused_until:
        return
    # On a thread, because no time-out covers looking up the name of a host that is gone.
    sending = Thread(target=_send, args=(task, pk), daemon=True)
    sending.start()
    sending.join(_WAIT_SECONDS)
    if sending.is_alive():
        _pause()


def _send(task: str, pk: int) -> None:
    try:
        current_app.send_task(f"skills_app.tasks.{task}", args=[pk], retry=False)
    except Exception as error:
        _pause()
        logger.warning("The broker took no message, so work waits until it is back: %s", error)


def _pause() -> None:
    global _paused_until
    _paused_until = monotonic() + _PAUSE_SECONDS
