"""The console as a process of its own, the way that people run it.

Keyword arguments are environment variables. Without them it runs on SQLite, with no broker.
"""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

MANAGE = Path(__file__).parents[2] / "manage.py"


def environment(home, **variables):
    outer = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "CELERY_BROKER_URL")}
    return outer | {"SKILL_CONSOLE_HOME": str(home)} | variables


def command(home, *arguments, **variables):
    words = [sys.executable, MANAGE, *map(str, arguments)]
    return subprocess.run(
        words, env=environment(home, **variables), capture_output=True, text=True, check=True
    ).stdout


@contextmanager
def served(home, name, *flags, **variables):
    """Gives the process, with the address that it announced as `url`."""
    words = [sys.executable, MANAGE, name, "--port", "0", *flags]
    with subprocess.Popen(
        words, env=environment(home, **variables), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            process.url = re.search(r"http://\S+", process.stdout.readline())[0]
            yield process
        finally:
            process.terminate()
