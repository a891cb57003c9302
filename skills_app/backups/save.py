"""Writing a backup while the console runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Any

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.crypto import salted_hmac

from skills_app.actions.guards import Refused
from skills_app.backups.columns import columns_of, for_file
from skills_app.backups.schema import applied_steps, known_steps, models_after
from skills_app.backups.sequences import last_id
from skills_app.formats.backup import Header, Heading, is_backup, write_backup

# Whatever is in these would let its reader sign in, here or elsewhere.
LEFT_OUT = {
    "django_session",
    "account_emailconfirmation",
    "socialaccount_socialapp",
    "socialaccount_socialtoken",
}
# Few, because one row can hold a whole catalogue.
_ROWS_AT_A_TIME = 25


def save_backup(path: Path) -> int:
    """Writes a backup. As the database stands, migrated or not. Returns the number of rows."""
    with _replacing(path) as file, _snapshot():
        steps = applied_steps()
        if steps - known_steps():
            sentence = "A newer version of Skill Console has used this database. Back up with that."
            raise Refused("newer", sentence)
        header = Header(
            made=timezone.now(), key_fingerprint=key_fingerprint(), migrations=sorted(steps)
        )
        models = sorted(models_after(steps).items())
        return write_backup(file, header, (_table(m) for name, m in models if name not in LEFT_OUT))


def key_fingerprint() -> str:
    return salted_hmac("backup", "key fingerprint", algorithm="sha256").hexdigest()[:16]


def _table(model: type[Model]) -> tuple[Heading, Iterator[list[Any]]]:
    columns = columns_of(model)
    heading = Heading(
        table=model._meta.db_table, columns=[each.name for each in columns], last_id=last_id(model)
    )
    rows = model._base_manager.order_by("pk").values_list(*(each.selected for each in columns))
    return heading, (list(map(for_file, row)) for row in rows.iterator(_ROWS_AT_A_TIME))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees one moment, and no writer waits."""
    if connection.vendor == "sqlite":
        # Django's own transactions begin by taking the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
    else:
        with transaction.atomic(durable=True):
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """An earlier backup stays until the new one is whole. Only its owner can read it."""
    path = path.resolve()
    if path.exists() and not _may_replace(path):
        raise Refused("exists", f"{path} exists and is not a backup. Choose another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = mkstemp(prefix=f".{path.name}.", suffix=".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return not file.read(1) or is_backup(file)
