"""The web server, with the worker and the periodic sweep in the same process."""

import logging
import os
import signal
import sys
import time
from argparse import ArgumentTypeError
from collections.abc import Callable
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connections

from console import celery_app
from skills_app.formats.limits import MOST_BYTES
from skills_app.management.base import BAD_INPUT

_SWEEP_SECONDS = 10
_HEALTH_SECONDS = 120
_WORKER_THREADS = 2
_WEB_THREADS = 8
logger = logging.getLogger(__name__)


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65_535:
        raise ArgumentTypeError(f"{text} is not a port number")
    return int(text)


def serve(host: str, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is given the address once requests can be made. Port 0 takes a free one."""
    from waitress.server import create_server

    from skills_app.tasks import sweep, watch_health

    is_everywhere = host in ("0.0.0.0", "::")
    if not is_everywhere:
        settings.ALLOWED_HOSTS.append(host)
    try:
        server: Any = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=_WEB_THREADS,
            # Skills and cases may arrive together.
            max_request_body_size=3 * MOST_BYTES,
        )
    except (OSError, ValueError) as error:
        message = f"Cannot listen on {host}:{port} ({error}). Choose another with --port."
        raise CommandError(message, returncode=BAD_INPUT) from error
    if settings.CELERY_BROKER_URL == "memory://":
        start_worker()
    for task, seconds in ((sweep, _SWEEP_SECONDS), (watch_health, _HEALTH_SECONDS)):
        Thread(target=_repeat, args=(task, seconds), daemon=True).start()
    # A name such as localhost may stand for several addresses, and so several sockets.
    port = (
        server.effective_listen[0][1]
        if hasattr(server, "effective_listen")
        else server.effective_port
    )
    shown = "127.0.0.1" if is_everywhere else f"[{host}]" if ":" in host else host
    announce(f"http://{shown}:{port}")
    sys.stdout.flush()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.run()
    _leave()


def start_worker() -> Any:
    worker = celery_app.WorkController(
        pool="threads",
        concurrency=_WORKER_THREADS,
        # With a limit, the in-memory broker pauses for seconds after each few messages.
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    Thread(target=worker.start, daemon=True).start()
    return worker


def _repeat(task: Callable[[], None], seconds: int) -> None:
    while True:
        # Called here and not queued, so that it runs even while every worker is busy.
        try:
            task()
        except Exception:
            logger.exception("Periodic work failed")
        finally:
            connections.close_all()
        time.sleep(seconds)


def _leave() -> None:
    """Python would wait for a comparison under way. The next start resumes it instead."""
    logging.shutdown()
    os._exit(0)
