"""Stopping another process in the middle of a transaction, from the database's side."""

from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection, connections

_BALLAST = 16_000_000


def stalled_at(model):
    """Whoever inserts such a row hangs there. Gives a function that tells whether one has."""
    stall = _behind_a_lock if connection.vendor == "postgresql" else _in_a_trigger
    return stall(model._meta.db_table)


@contextmanager
def _behind_a_lock(table):
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute(f"BEGIN; LOCK TABLE {table} IN SHARE MODE")
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        yield lambda: cursor.execute(f"{waiting} AND {here}", [table]).fetchone()


@contextmanager
def _in_a_trigger(table):
    """It writes more than SQLite keeps in memory, which shows in the log's size, and counts on."""
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    count = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2e9)"
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE ballast (content BLOB)")
        cursor.execute(
            f"CREATE TRIGGER stall AFTER INSERT ON {table} BEGIN"
            f" INSERT INTO ballast VALUES (zeroblob({_BALLAST}));"
            f" SELECT ({count} SELECT count(*) FROM n); END"
        )
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        try:
            yield lambda: log.stat().st_size > _BALLAST / 2
        finally:
            cursor.execute("DROP TRIGGER stall")
            cursor.execute("DROP TABLE ballast")
