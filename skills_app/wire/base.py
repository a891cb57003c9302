"""What all the records that runtimes send have in common."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
)

from skills_app.core.finding import bad_input
from skills_app.core.text import storable

W = TypeVar("W", bound="Wire")
Id = Annotated[str, Field(max_length=200), AfterValidator(storable)]
Name = Annotated[Id, Field(min_length=1)]


class Wire(BaseModel):
    """The base of every record that a runtime sends.

    Keys that a newer or another client adds are ignored, and `unknown_fields` names them.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)
    # Keys that belong to a vendor's shape or to the library's, and so are no slip.
    usual: ClassVar[set[str]] = set()


def read_wire(kind: type[W], written: Any) -> W:
    if not isinstance(written, dict):
        raise bad_input("wire_not_object")
    try:
        return kind.model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        detail = first["msg"].removeprefix("Value error, ")
        raise bad_input(
            "field_invalid", field=".".join(map(str, first["loc"])), detail=detail
        ) from error


def unknown_fields(kind: type[Wire], written: Any) -> Iterator[str]:
    """The keys that `read_wire` passes over, such as `userid` and `calls.args`."""
    for name, value in written.items() if isinstance(written, dict) else ():
        if name not in kind.model_fields:
            if name not in kind.usual:
                yield name
        elif part := _parts(kind).get(name):
            for item in value if isinstance(value, list) else [value]:
                yield from (f"{name}.{key}" for key in unknown_fields(part, item))


@cache
def _parts(kind: type[Wire]) -> dict[str, type[Wire]]:
    """The fields that hold records of their own."""
    fields = kind.model_fields.items()
    return {name: part for name, field in fields for part in _records_in(field.annotation)}


def _records_in(annotation: Any) -> Iterator[type[Wire]]:
    if isinstance(annotation, type) and issubclass(annotation, Wire):
        yield annotation
    for each in get_args(annotation):
        yield from _records_in(each)
