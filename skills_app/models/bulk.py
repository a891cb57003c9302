"""Inserting many rows in the least time under the lock."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, connections
from django.db.models import BooleanField, CharField, Field, Model, TextField

_AS_THEY_ARE = {(CharField, str), (TextField, str), (BooleanField, bool)}


class ReadyRows:
    """Rows that are turned into column values now, which is the slow part, and inserted later."""

    def __init__(self, model: type[Model], rows: Iterable[Model]) -> None:
        self._model, database = model, connections["default"]
        self._fields = [each for each in model._meta.concrete_fields if not each.primary_key]
        self._values = [
            [_prepared(each, each.pre_save(row, True), database) for each in self._fields]
            for row in rows
        ]

    def insert(self) -> None:
        insert_values(self._model, [str(each.column) for each in self._fields], self._values)


def _prepared(field: "Field[Any, Any]", value: Any, database: Any) -> Any:
    if value is None or (type(field), type(value)) in _AS_THEY_ARE:
        return value
    return field.get_db_prep_save(value, database)


def insert_values(
    model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    names = ", ".join(map(connection.ops.quote_name, columns))
    places = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({places})", rows)
