"""What one vendor or another refuses in a tool, and no export can mend."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from skills_app.core.finding import Finding
from skills_app.core.portable import COMBINERS, fits_strict, is_object
from skills_app.core.schema import subschemas
from skills_app.core.skill import Definition, Schema, Skill
from skills_app.core.tools import model_schema

_ANTHROPIC_NAME = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
_UNICODE_PROPERTY = re.compile(r"(?<!\\)(?:\\\\)*+\\[pP]\{")
# The exports that each finding bears on. Gemini takes OpenAI's shape, and MCP's clients any model.
_FORMATS = {
    "vendor_top_level": ("openai", "anthropic", "mcp"),
    "vendor_property_name": ("anthropic", "mcp"),
    "vendor_pattern": ("openai", "mcp"),
    "vendor_open_object": ("openai", "mcp"),
    "vendor_digit_first": ("openai", "mcp"),
}


def vendor_warnings(skill: Skill, format: str | None = None) -> Iterator[Finding]:
    """Those that bear on one export, or on any."""
    of_name = [Finding.of("vendor_digit_first")] if skill.name[:1].isdigit() else []
    for each in (*of_name, *_refused(json.dumps(skill.definition.parameters))):
        if format in (None, *_FORMATS[each.code]):
            yield Finding.of(each.code, name=skill.name, **each.args)
    vendor = format or "openai"
    is_strict = skill.definition.extra.get("strict") is True and vendor != "mcp"
    if is_strict and not fits_strict(model_schema(skill.definition), vendor):
        yield Finding.of("vendor_not_strict", name=skill.name)


@lru_cache(maxsize=4096)
def _refused(parameters: str) -> tuple[Finding, ...]:
    """Remembered, since a page asks about every skill for each format."""
    return tuple(_faults(model_schema(Definition(parameters=json.loads(parameters)))))


def _faults(schema: Schema) -> Iterator[Finding]:
    for keyword in COMBINERS:
        if keyword in schema:
            yield Finding.of("vendor_top_level", keyword=keyword)
    properties = schema.get("properties")
    for name in properties if isinstance(properties, dict) else ():
        if not _ANTHROPIC_NAME.fullmatch(name):
            yield Finding.of("vendor_property_name", parameter=name[:100])
    for place, each in subschemas(schema):
        if _UNICODE_PROPERTY.search(str(each.get("pattern", ""))):
            yield Finding.of("vendor_pattern", parameter=place)
        if place and is_object(each) and not (each.get("properties") or each.keys() & COMBINERS):
            yield Finding.of("vendor_open_object", parameter=place)
