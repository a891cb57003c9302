"""A column's values as they are stored, in a form that JSON and both databases can hold."""

import json
from base64 import b64encode
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import ExpressionWrapper, F, Field, Model
from django.db.models.functions import Cast

from skills_app.core.text import storable_data


class Column:
    """Reads and writes one column's stored values.

    Goes round the field's own class, which may decrypt, or parse by today's rules.
    """

    def __init__(self, field: Field[Any, Any]) -> None:
        self.name, self._attribute = str(field.column), field.attname
        while isinstance(field, models.ForeignKey):
            field = field.target_field
        kind = field.get_internal_type()
        self._is_json = kind == "JSONField"
        self._is_text = self._is_json or kind in ("TextField", "CharField", "SlugField")
        self._plain = models.TextField() if self._is_text else getattr(models, kind)()
        self._connection = connections[DEFAULT_DB_ALIAS]
        self.nuls_replaced = 0

    @property
    def selected(self) -> models.Expression:
        read = Cast if self._is_json else ExpressionWrapper
        return read(F(self._attribute), output_field=self._plain)

    def for_database(self, value: Any) -> Any:
        if value is None:
            return None
        if not self._is_text:
            return self._plain.get_db_prep_value(self._plain.to_python(value), self._connection)
        if not isinstance(value, str):
            raise TypeError(self.name)
        return self._storable(value) if self._connection.vendor == "postgresql" else value

    def _storable(self, text: str) -> str:
        """Counts the values that held a NUL, which SQLite keeps and PostgreSQL cannot."""
        is_escaped = self._is_json and r"\u0000" in text
        held = json.loads(text) if is_escaped else text
        if (kept := storable_data(held)) == held:
            return text
        self.nuls_replaced += 1
        return json.dumps(kept) if is_escaped else str(kept)


def columns_of(model: type[Model]) -> list[Column]:
    return [Column(field) for field in model._meta.local_concrete_fields if not field.generated]


def for_file(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
