"""How answers are written."""

from functools import cache
from types import GenericAlias
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, create_model
from rest_framework.response import Response

from skills_app.analysis.merge import changed_fields, fields_of
from skills_app.core.finding import Finding
from skills_app.core.skill import Definition
from skills_app.formats.tables_out import CONTENT_TYPES
from skills_app.i18n import say

# Each takes the row or the finding itself.
Username = Annotated[str, BeforeValidator(lambda user: user.username)]
Name = Annotated[str, BeforeValidator(lambda row: row.name)]
Sentence = Annotated[str, BeforeValidator(say)]
# A skill as in a release, whose schema is docs/release.schema.json.
SkillData = dict[str, Any]
A_TABLE = {(200, each.partition(";")[0]): bytes for each in CONTENT_TYPES.values()}


class Shape(BaseModel):
    # A field with a default is left out of an answer that has nothing to put in it.
    model_config = ConfigDict(defer_build=True, use_attribute_docstrings=True)

    @classmethod
    def of(cls, row: Any, /, **given: Any) -> Self:
        """Each required field that is not given is the row's attribute of that name."""
        needed = (name for name, field in cls.model_fields.items() if field.is_required())
        return cls(**{name: getattr(row, name) for name in needed if name not in given}, **given)


class Remark(Shape):
    code: str
    message: str


class FieldEdit(Shape):
    field: str
    old: Any
    new: Any


class Tallied(Shape):
    count: int


def remark(finding: Finding) -> Remark:
    return Remark(code=finding.code, message=say(finding))


def field_edits(old: Definition | None, new: Definition | None) -> list[FieldEdit]:
    """None stands for a skill that is not there yet, or no longer."""
    if new is None:
        return []
    old = old or Definition()
    before, after = fields_of(old), fields_of(new)
    return [FieldEdit(field=n, old=before[n], new=after[n]) for n in changed_fields(old, new)]


@cache
def list_of(item: type[BaseModel]) -> type[BaseModel]:
    """A page of these, for the schema. As a `Shape`, it would search long for its own source."""
    results: Any = GenericAlias(list, item)
    return create_model(
        f"{item.__name__}List",
        __config__=ConfigDict(defer_build=True),
        next=(str | None, ...),
        results=(results, ...),
    )


def written(value: Any) -> Any:
    if isinstance(value, Shape):
        return value.model_dump(mode="json", include=value.model_fields_set)
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else value


def reply(value: BaseModel, status: int = 200) -> Response:
    return Response(written(value), status)
