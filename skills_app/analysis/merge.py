"""Bringing a draft up to date with a version that was published after it was begun."""

from collections.abc import Collection
from typing import Any

from skills_app.core.skill import Definition, Wording


def fields_of(definition: Definition) -> dict[str, Any]:
    """A definition's fields as JSON data, with each part of the wording as a field of its own."""
    fields = definition.model_dump(mode="json")
    return {**fields.pop("wording"), **fields}


def from_fields(fields: dict[str, Any]) -> Definition:
    rest = {name: value for name, value in fields.items() if name not in Wording.model_fields}
    wording = {name: fields[name] for name in Wording.model_fields}
    return Definition.model_validate({"wording": wording, **rest})


def changed_fields(old: Definition, new: Definition) -> list[str]:
    before = fields_of(old)
    # Compared as text, because key order matters to a model and 1 is not true.
    return [name for name, value in fields_of(new).items() if repr(value) != repr(before[name])]


def clashes(base: Definition, mine: Definition, theirs: Definition) -> list[str]:
    """The fields that both sides changed, in different ways."""
    differing = set(changed_fields(base, theirs)) & set(changed_fields(mine, theirs))
    return [name for name in changed_fields(base, mine) if name in differing]


def merge(
    base: Definition, mine: Definition, theirs: Definition, *, give_way: Collection[str] = ()
) -> Definition:
    """Their definition with my changes, except in the fields where I `give_way`."""
    my_fields = fields_of(mine)
    kept = {name: my_fields[name] for name in changed_fields(base, mine) if name not in give_way}
    return from_fields(fields_of(theirs) | kept)
