import pytest

from skills_app.core.arguments import meant_arguments
from skills_app.core.schema import find_misfits

TEXT, GONE = {"type": "string"}, object()
BIKE = {"type": "object", "properties": {"kind": TEXT, "gears": {"type": "integer"}}}
DEFINED = {"bike": BIKE, "loop": {"anyOf": [{"$ref": "#/$defs/loop"}] * 2}}


def schema_of(spec):
    return {"type": "object", "properties": {"x": spec}, "$defs": DEFINED}


@pytest.mark.parametrize(
    ("spec", "blank"),
    [
        ({"type": ["string", "null"]}, None),
        ({"type": ["string", "null"], "enum": ["sea", "park"]}, None),
        ({"anyOf": [{"$ref": "#/$defs/bike"}, {"type": "null"}]}, None),
        (TEXT | {"nullable": True}, None),
        ({"enum": ["sea", None]}, None),
        (TEXT, ""),
        (TEXT | {"pattern": "^[a-z]*$"}, ""),
        ({"enum": ["", "sea"]}, ""),
    ],
)
def test_a_blank_that_the_schema_takes_is_a_value_and_fits(spec, blank):
    assert meant_arguments({"x": blank}, schema_of(spec)) == {"x": blank}
    assert find_misfits(schema_of(spec), {"x": blank}) == []


@pytest.mark.parametrize(
    ("spec", "written", "meant"),
    [
        (TEXT, None, GONE),
        ({}, None, GONE),
        ({"$ref": "#/$defs/loop"}, None, GONE),
        (TEXT | {"minLength": 1}, "", GONE),
        (TEXT | {"format": "date-time"}, "", GONE),
        (TEXT | {"enum": ["sea"]}, "", GONE),
        ({"type": "integer"}, "", GONE),
        ({"type": "integer"}, "null", GONE),
        ({"type": "integer"}, "3", 3),
        ({"type": "integer"}, "3.5", "3.5"),
        ({"type": "integer"}, "true", "true"),
        ({"type": "number"}, "NaN", "NaN"),
        ({"type": "boolean"}, "False", False),
        (TEXT, "[1]", "[1]"),
        ({"type": ["string", "integer"]}, "3", "3"),
        ({"allOf": [{"$ref": "#/$defs/bike"}]}, '{"kind": null, "gears": "3"}', {"gears": 3}),
        ({"type": "array", "items": BIKE}, [{"kind": None}], [{}]),
        ({"type": "object"}, {"any": None}, {"any": None}),
    ],
)
def test_the_schema_says_what_was_meant(spec, written, meant):
    assert meant_arguments({"x": written}, schema_of(spec)).get("x", GONE) == meant
