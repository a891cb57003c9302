"""Finishing an erasure or a withdrawal: emptying caches, and overwriting the space it freed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from skills_app.core.finding import ProviderError
from skills_app.jobs.side_connection import first_value
from skills_app.models import (
    Erasure,
    ModelReply,
)
from skills_app.providers.vector_cache import forget_vectors

# A larger database takes more than seconds to rewrite, so the sweep does it, for many erasures.
_LARGE = 256 * 2**20
_GATHERED_FOR = timedelta(hours=1)
# For a backup or another long reader. After that, the sweep tries again.
_PATIENCE_MS = 3000
_SEARCH_INDEX = "trace_grams"
logger = logging.getLogger(__name__)


def zero_what_is_deleted() -> None:
    """Make this connection overwrite what it deletes. Only some SQLite builds do by default."""
    if connection.vendor == "sqlite":
        _run("PRAGMA secure_delete=ON")


def wipe() -> None:
    """Finish every erasure that waits. Call it outside any transaction. Safe to repeat."""
    waiting = list(Erasure.objects.filter(is_wiped=False).order_by("created"))
    if not waiting:
        return
    these = Erasure.objects.filter(pk__in=[each.pk for each in waiting])
    try:
        if any(each.vectors_wait for each in waiting):
            forget_vectors(Path(settings.CONSOLE_HOME, "cache"))
            these.update(vectors_wait=False)
        is_large = _size() > _LARGE
        if is_large and timezone.now() - waiting[0].created < _GATHERED_FOR:
            return
        is_wiped = _wipe_sqlite() if connection.vendor == "sqlite" else _wipe_postgresql(is_large)
    except (OperationalError, ProviderError) as error:
        logger.warning("Erased data could not be overwritten yet: %s", error)
        return
    these.filter(vectors_wait=False).update(is_wiped=is_wiped)


@contextmanager
def leaving_nothing_erased() -> Iterator[None]:
    """Empty the caches again if cases were erased while the enclosed work was filling them."""
    erasures = Erasure.objects.filter(took_cases=True)
    before = erasures.count()
    try:
        yield
    finally:
        if erasures.count() > before:
            with transaction.atomic():
                zero_what_is_deleted()
                ModelReply.objects.all().delete()
                erasures.filter(pk=erasures.latest("pk").pk).update(
                    vectors_wait=True, is_wiped=False
                )
                transaction.on_commit(wipe)


def _size() -> int:
    if connection.vendor == "sqlite":
        return int(_run("PRAGMA page_count") * _run("PRAGMA page_size"))
    return int(_run("SELECT pg_database_size(current_database())"))


def _wipe_sqlite() -> bool:
    # A reader would keep the old pages alive, and the rewrite would only fill the log.
    if not _empty_the_log():
        return False
    if _SEARCH_INDEX in connection.introspection.table_names():
        # Until its parts are merged, the index only notes that an entry was deleted.
        _run(f"INSERT INTO {_SEARCH_INDEX} ({_SEARCH_INDEX}) VALUES ('optimize')")
    _run("VACUUM")
    return _empty_the_log()


def _empty_the_log() -> bool:
    usual = _run("PRAGMA busy_timeout")
    _run(f"PRAGMA busy_timeout={_PATIENCE_MS}")
    try:
        is_busy = _run("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _run(f"PRAGMA busy_timeout={usual}")
    return not is_busy


def _wipe_postgresql(is_large: bool) -> bool:
    """Vacuum the tables. A full rewrite shuts out readers, so a large database is spared it."""
    models = apps.get_app_config("skills_app").get_models()
    tables = ", ".join([_SEARCH_INDEX, *(model._meta.db_table for model in models)])
    _run(f"SET lock_timeout={_PATIENCE_MS}")
    try:
        # The planner's statistics hold sample values.
        _run(f"VACUUM (ANALYZE, FULL {not is_large}) {tables}")
    finally:
        _run("RESET lock_timeout")
    return True


def _run(sql: str) -> Any:
    return first_value(transaction.get_connection(), sql, ())
