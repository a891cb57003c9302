"""One more database connection, which all of a process's threads take turns on.

Django gives each thread its own. For the threads that wait on a model, that would be dozens of idle
connections, which PostgreSQL does not have to spare, and opening one costs more than using it.
"""

from collections.abc import Sequence
from threading import RLock
from typing import Any

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper

# What is written here survives the death of a process, and is no loss after a power cut.
_WITHOUT_WAITING_FOR_DISK = {
    "sqlite": "PRAGMA synchronous=NORMAL",
    "postgresql": "SET synchronous_commit=off",
}


class SideConnection:
    def __init__(self) -> None:
        self._turn = RLock()
        self._database: BaseDatabaseWrapper | None = None

    def run(self, sql: str, values: Sequence[Any]) -> Any:
        """Run a statement and return its first value, if any. It must be safe to repeat."""
        with self._turn:
            try:
                return first_value(self._open(), sql, values)
            except (InterfaceError, OperationalError):
                # The server may have restarted since the last use.
                self.close()
                return first_value(self._open(), sql, values)

    def close(self) -> None:
        with self._turn:
            if database := self._database:
                self._database = None
                database.close()

    def _open(self) -> BaseDatabaseWrapper:
        if self._database is None:
            database = connections.create_connection(DEFAULT_DB_ALIAS)
            database.inc_thread_sharing()
            first_value(database, _WITHOUT_WAITING_FOR_DISK[database.vendor], ())
            self._database = database
        return self._database


def first_value(database: BaseDatabaseWrapper, sql: str, values: Sequence[Any]) -> Any:
    with database.cursor() as cursor:
        cursor.execute(sql, values)
        rows = cursor.fetchall() if cursor.description else None
    return rows[0][0] if rows else None


side_connection = SideConnection()
