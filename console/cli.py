"""The `skill-console` command."""

import os
import sys

from django.core.management import execute_from_command_line

from console import home


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"
    if sys.argv[1:2] == ["demo"]:
        _isolate_demo()
    try:
        home.secret_key(home.find_home())
    except OSError as error:
        print(f"{error.filename}: {error.strerror}. Set {home.VARIABLE}.", file=sys.stderr)
        sys.exit(2)
    execute_from_command_line(sys.argv)


def _isolate_demo() -> None:
    """The demo signs anyone in, so it must never open a real console's data."""
    os.environ[home.VARIABLE] = str(home.find_home() / "demo")
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("CELERY_BROKER_URL", None)
