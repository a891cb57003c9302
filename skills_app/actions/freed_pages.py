"""Clearing what deleted and rewritten rows leave behind in the database's files."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Model


def clear_freed_pages(models: Iterable[type[Model]]) -> None:
    """Outside any transaction. Writers wait while the tables are written afresh."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            for model in models:
                # The statistics hold sample values, so they are gathered again too.
                table = connection.ops.quote_name(model._meta.db_table)
                cursor.execute(f"VACUUM (FULL, ANALYZE) {table}")
