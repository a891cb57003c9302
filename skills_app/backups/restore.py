"""Restoring a backup into an empty console: all of it in one transaction, or none."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from skills_app.actions.guards import Refused, audit, lock_catalogue
from skills_app.backups.columns import columns_of
from skills_app.backups.save import LEFT_OUT, key_fingerprint
from skills_app.backups.schema import applied_steps, known_steps, migrate_to, models_after
from skills_app.backups.sequences import continue_after
from skills_app.formats.backup import BadBackup, Batch, Header, check_backup, read_batches
from skills_app.models import ApiKey, AuditEvent, EvalCase, Skill, Trace, User
from skills_app.models.people import COMMAND_LINE
from skills_app.queries.people import command_line

# A console that was only ever started has no row in these.
_SIGNS_OF_USE: dict[type[Model], str] = {
    User: "people",
    Skill: "skills",
    EvalCase: "test messages",
    Trace: "traces",
    ApiKey: "keys",
    AuditEvent: "an audit record",
}


class Restored(NamedTuple):
    header: Header
    rows: int
    nuls_replaced: int

    @property
    def has_same_key(self) -> bool:
        return self.header.key_fingerprint == key_fingerprint()


def restore_backup(file: IO[bytes]) -> Restored:
    """Migrates to the backup's tables, loads it, then migrates to today's."""
    header, known = check_backup(file), known_steps()
    steps = set(header.migrations)
    if unknown := steps - known:
        raise BadBackup(
            f"was made by a newer version of Skill Console, with the migration "
            f"{'.'.join(min(unknown))}. Upgrade, then restore it."
        )
    if not any(app == "skills_app" for app, _name in steps):
        raise BadBackup("is damaged: it does not say which tables it holds.")
    with _one_transaction():
        _require_unused()
        migrate_to(steps)
        restored = _load(file, header, models_after(steps))
        migrate_to(known)
        emit_post_migrate_signal(0, False, connection.alias)
        audit(command_line(), "restore", lock_catalogue(), after={"made": header.made.isoformat()})
    return restored


@contextmanager
def _one_transaction() -> Iterator[None]:
    # SQLite alters tables only with foreign keys off, and cannot switch them off in a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic(durable=True):
        yield


def _require_unused() -> None:
    if applied_steps() - known_steps():
        raise Refused("newer", "A newer version of Skill Console has used this database.")
    tables, held = connection.introspection.table_names(), []
    for model, called in _SIGNS_OF_USE.items():
        if (table := model._meta.db_table) not in tables:
            continue
        if connection.vendor == "postgresql":
            # Or a console that is running could store something after this check, and lose it.
            connection.cursor().execute(f"LOCK TABLE {connection.ops.quote_name(table)}")
        rows = model._base_manager.all()
        if (rows.exclude(username=COMMAND_LINE) if model is User else rows).exists():
            held.append(called)
    if held:
        raise Refused(
            "has_data",
            f"This console has data already ({', '.join(held)}). Restore into an empty one: "
            "set SKILL_CONSOLE_HOME to a new folder, or DATABASE_URL to a new database.",
        )


def _load(file: IO[bytes], header: Header, models: dict[str, type[Model]]) -> Restored:
    # Migrations leave standard rows, of which the backup has its own.
    for statement in connection.ops.sql_flush(no_style(), list(models)):
        connection.cursor().execute(statement)
    last_ids, rows, nuls = {}, 0, 0
    for batch in read_batches(file):
        table = batch.heading.table
        if table not in models:
            raise BadBackup(f"is damaged: there is no table {table[:100]!r}.")
        with _blaming(table):
            nuls += _insert(batch, models[table])
        last_ids[table], rows = batch.heading.last_id, rows + len(batch.rows)
    if missing := models.keys() - last_ids.keys() - LEFT_OUT:
        raise BadBackup(f"is damaged: it lacks the table {min(missing)}.")
    with _blaming("a link between tables"):
        connection.check_constraints()
    for table, last in last_ids.items():
        continue_after(models[table], last)
    if connection.vendor == "postgresql":
        # Without statistics, the first queries would be planned for empty tables.
        connection.cursor().execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, models))}")
    return Restored(header, rows, nuls)


def _insert(batch: Batch, model: type[Model]) -> int:
    """Returns how many values lost a NUL."""
    known, names = {each.name: each for each in columns_of(model)}, batch.heading.columns
    if sorted(names) != sorted(known):
        raise BadBackup(f"is damaged: {batch.heading.table} has other columns than it should.")
    columns, quote = [known[name] for name in names], connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, names))}) "
        f"VALUES ({', '.join(['%s'] * len(names))})"
    )
    rows = [[c.for_database(v) for c, v in zip(columns, row, strict=True)] for row in batch.rows]
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)
    return sum(column.nuls_replaced for column in columns)


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except BadBackup:
        raise
    except (DataError, IntegrityError) as error:
        cause = str(error).partition("\n")[0][:300]
        raise BadBackup(f"holds what this database refuses, in {place}: {cause}") from error
    except (ValidationError, ValueError, TypeError, OverflowError) as error:
        raise BadBackup(f"is damaged: {place} holds a value of the wrong kind.") from error
