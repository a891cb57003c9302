"""The library's use of threads."""

import contextvars
import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def promise() -> Future[Any]:
    """One that a waiter who gives up cannot cancel for the others."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


def in_thread(work: Callable[[], T]) -> Future[T]:
    """With the caller's context variables.

    Not in a pool, which hung handlers would fill, and which the interpreter waits for at exit.
    """
    future: Future[T] = promise()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=[run], name="skill-console", daemon=True).start()
    return future


def after_fork(method: Callable[[], None]) -> None:
    """A web server that forks its workers leaves every thread behind, and any lock as it was."""
    reference = weakref.WeakMethod(method)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: (alive := reference()) and alive())
