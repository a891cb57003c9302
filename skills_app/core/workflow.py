"""Workflows, and the placeholders in their steps' arguments.

`{{name}}` is the workflow's own argument. `{{skill.field}}` is a field of an earlier step's result,
and `{{skill}}` the whole of it. There is one pass, so a value is never read as a placeholder.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import Definition, Step

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")


class Unfilled(LookupError):
    """A placeholder names something that is not there."""

    def __init__(self, name: str) -> None:
        super().__init__(written(name))


def written(name: str) -> str:
    return "{{" + name + "}}"


def placeholders(value: Any) -> Iterator[str]:
    """What stands between the braces, in text at any depth. Keys are left as they are."""
    if isinstance(value, str):
        yield from (name.strip() for name in _PLACEHOLDER.findall(value))
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from placeholders(each)


def sole_placeholder(value: Any) -> str | None:
    found = _PLACEHOLDER.fullmatch(value) if isinstance(value, str) else None
    return found[1].strip() if found else None


def names_something(name: str, workflow: Definition, earlier: Collection[str]) -> bool:
    """Which fields a result has is known only once its step has run."""
    skill, *fields = name.split(".")
    return name in workflow.properties or (skill in earlier and all(fields))


def step_arguments(
    step: Step, workflow: Definition, arguments: Mapping[str, Any], results: Mapping[str, Any]
) -> dict[str, Any]:
    """An optional argument that the workflow was not given is None, and in text it is nothing."""

    def value_of(name: str) -> Any:
        if name in workflow.properties:
            return arguments.get(name)
        value: Any = results
        for field in name.split("."):
            if isinstance(value, list) and field.isdecimal() and int(field) < len(value):
                value = value[int(field)]
            elif isinstance(value, Mapping) and field in value:
                value = value[field]
            else:
                raise Unfilled(name)
        return value

    return {name: _filled(value, value_of) for name, value in step.arguments.items()}


def filled_instructions(definition: Definition, arguments: Mapping[str, Any]) -> str:
    """The instructions, with the arguments put in.

    Instructions are prose, so braces around anything but a parameter's name stay.
    """

    def text(found: re.Match[str]) -> str:
        name = found[1].strip()
        return _as_text(arguments.get(name)) if name in definition.properties else found[0]

    return _PLACEHOLDER.sub(text, definition.instructions)


def calls_made_by(name: str, catalogue: Catalogue) -> Iterator[str]:
    """The skill itself, or a workflow's steps at every depth. Endless if there is a cycle."""
    waiting = list(reversed(steps_of(name, catalogue))) or [name]
    while waiting:
        yield (called := waiting.pop())
        waiting += reversed(steps_of(called, catalogue))


def steps_of(name: str, catalogue: Catalogue) -> list[str]:
    skill = catalogue.by_name.get(name)
    return [step.skill for step in skill.definition.steps] if skill else []


def _filled(value: Any, value_of: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(each, value_of) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, value_of) for each in value]
    if not isinstance(value, str):
        return value
    if (name := sole_placeholder(value)) is not None:
        return value_of(name)
    return _PLACEHOLDER.sub(lambda found: _as_text(value_of(found[1].strip())), value)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
