"""Environment variables, taken as they are written.

Not through `environ.Env`'s own getters, which read a value that starts with `$` as the name of
another variable. An empty variable counts as one that is not set.
"""

import os

from django.core.exceptions import ImproperlyConfigured
from environ import Env


def text(name: str, default: str = "") -> str:
    return os.environ.get(name) or default


def required(name: str) -> str:
    if value := text(name):
        return value
    raise ImproperlyConfigured(f"Set the {name} environment variable")


def flag(name: str) -> bool:
    return bool(Env.parse_value(text(name), bool))


def items(name: str) -> list[str]:
    return [item for each in text(name).split(",") if (item := each.strip())]


def number(name: str, default: int) -> int:
    try:
        return int(text(name) or default)
    except ValueError:
        raise ImproperlyConfigured(f"Write {name} as a whole number, such as {default}") from None
