"""Advice on parameters, and on the values that examples give them."""

from collections.abc import Iterator
from typing import Any

from skills_app.core.finding import Finding
from skills_app.core.origins.values import is_placeholder, looks_invented
from skills_app.core.schema import find_misfits, subschemas
from skills_app.core.skill import Definition, Schema

_MOST_PARAMETERS = 5
# OpenAI's limits on a strict schema.
_DEEPEST, _MOST_OPTIONS, _MOST_PROPERTIES = 10, 1_000, 5_000
_SHAPES = {"enum", "const", "format", "pattern", "examples", "example", "default", "$ref"}
_HINTS = ("e.g", "for example", "such as", "format", "例如", "比如", "格式", "如：", "如 ")
_NONSENSE = {
    "foo",
    "bar",
    "baz",
    "foobar",
    "test",
    "abc",
    "asdf",
    "123",
    "1234",
    "example",
    "测试",
    "示例",
}


def parameter_advice(definition: Definition) -> Iterator[Finding]:
    properties = definition.properties
    if _is_oversized(definition.parameters):
        yield Finding.of("schema_oversized", depth=_DEEPEST, options=_MOST_OPTIONS)
    if len(properties) > _MOST_PARAMETERS:
        yield Finding.of("many_parameters", count=len(properties))
    shown = list(_example_values(definition))
    for name, spec in properties.items():
        description = str(spec.get("description") or "")
        if not description.strip() and "$ref" not in spec:
            yield Finding.of("parameter_no_description", parameter=name)
        has_shape = spec.keys() & _SHAPES or any(hint in description.lower() for hint in _HINTS)
        if spec.get("type", "string") == "string" and not has_shape and name not in dict(shown):
            yield Finding.of("parameter_no_example", parameter=name)
    yield from {str(each): each for each in _example_advice(definition, shown)}.values()


def _is_oversized(schema: Schema) -> bool:
    parts = list(subschemas(schema))
    return len(parts) > _MOST_PROPERTIES or any(
        place.count(".") >= _DEEPEST
        or (isinstance(options := part.get("enum"), list) and len(options) > _MOST_OPTIONS)
        for place, part in parts
    )


def _example_values(definition: Definition) -> Iterator[tuple[str, Any]]:
    for name, spec in definition.properties.items():
        if isinstance(values := spec.get("examples"), list):
            yield from ((name, value) for value in values)
    for example in definition.examples:
        yield from example.params.items()


def _example_advice(definition: Definition, shown: list[tuple[str, Any]]) -> Iterator[Finding]:
    for name, value in shown:
        words = {"parameter": name, "value": str(value)[:60]}
        misfits = find_misfits(definition.parameters, {name: value}) or ()
        if name not in definition.properties:
            yield Finding.of("example_unknown_parameter", parameter=name)
        elif any(each.parameter == name and each.keyword != "required" for each in misfits):
            yield Finding.of("example_breaks_schema", **words)
        elif "enum" not in definition.properties[name] and _is_fake(value, name):
            yield Finding.of("fake_example", **words)


def _is_fake(value: Any, name: str) -> bool:
    is_nonsense = isinstance(value, str) and value.lower() in _NONSENSE
    return is_nonsense or is_placeholder(value, name) or looks_invented(value)
