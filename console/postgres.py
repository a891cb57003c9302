"""Where PostgreSQL would refuse what SQLite takes."""

from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

from skills_app.core.text import storable_data


def tolerate_nul(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Makes every value of every statement `storable`, since PostgreSQL refuses a NUL."""
    if connection.vendor == "postgresql" and _execute not in connection.execute_wrappers:
        # First, since whoever adds a wrapper for a while takes the last one off again.
        connection.execute_wrappers.insert(0, _execute)


def _execute(execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any) -> Any:
    return execute(sql, _storable(values), many, context)


def _storable(value: Any) -> Any:
    kind = type(value)
    if kind is list or kind is tuple:
        return kind(map(_storable, value))
    # By name, because psycopg is an extra.
    if kind.__name__ == "Jsonb":
        return kind(storable_data(value.obj), value.dumps)
    return storable_data(value)
