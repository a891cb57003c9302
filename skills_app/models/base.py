"""A column that holds a core record, and rows that never change."""

import json
from typing import Any, NoReturn, TypeVar

from django.db import models
from django.utils import timezone
from pydantic import BaseModel

M = TypeVar("M", bound=models.Model)


class RecordField(models.Field[Any, Any]):
    """JSON in a text column, because PostgreSQL's own JSON type reorders a schema's keys."""

    def __init__(self, record: type[BaseModel], **options: Any) -> None:
        self.record = record
        super().__init__(**options)

    def deconstruct(self) -> tuple[str, str, list[Any], dict[str, Any]]:
        name, path, _args, options = super().deconstruct()
        return name, path, [self.record], options

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> BaseModel | None:
        return None if value is None else self.record.model_validate(json.loads(value))

    def get_prep_value(self, value: BaseModel | None) -> str | None:
        return None if value is None else value.model_dump_json(exclude_defaults=True)


class PermanentRow(TypeError):
    pass


class PermanentQuerySet(models.QuerySet[M]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise PermanentRow(self.model.__name__)

    def delete(self) -> NoReturn:
        raise PermanentRow(self.model.__name__)


class Permanent(models.Model):
    """Written once, and never changed or deleted."""

    created = models.DateTimeField(default=timezone.now)

    objects = PermanentQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise PermanentRow(type(self).__name__)
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise PermanentRow(type(self).__name__)


def one_of(field: str, choices: type[models.TextChoices], name: str) -> models.CheckConstraint:
    return models.CheckConstraint(condition=models.Q(**{f"{field}__in": choices.values}), name=name)
