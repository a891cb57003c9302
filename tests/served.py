"""The console as a process of its own, the way that people run it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

MANAGE = Path(__file__).parents[1] / "manage.py"


def _environment(home):
    outer = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "CELERY_BROKER_URL")}
    return outer | {"SKILL_CONSOLE_HOME": str(home)}


def command(home, *arguments):
    words = [sys.executable, MANAGE, *map(str, arguments)]
    return subprocess.run(
        words, env=_environment(home), capture_output=True, text=True, check=True
    ).stdout


@contextmanager
def served(home, name):
    """Gives the process, with the address that it announced as `url`."""
    words = [sys.executable, MANAGE, name, "--port", "0"]
    with subprocess.Popen(
        words, env=_environment(home), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            process.url = re.search(r"http://\S+", process.stdout.readline())[0]
            yield process
        finally:
            process.terminate()
