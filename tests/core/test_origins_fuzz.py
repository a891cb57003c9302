import json
import random
from datetime import date

import pytest

from skills_app.core.conversation import Conversation, Message
from skills_app.core.origins.fill import fill_arguments
from skills_app.core.origins.sources import find_sources
from skills_app.core.skill import Definition

pytestmark = pytest.mark.slow

PIECES = [
    *"0123456789 ,.:/-+%$@?()'\n\0İß²½①٣\u0301😀\ud800ａ１",
    *"零一两三十百万亿点半月号周下个折块斤不是到",
    *["no, ", "not ", "one ", "twenty ", "hundred ", "a ", "first ", "double ", "oh ", "half "],
    *["next ", "friday ", "may ", "31st ", "pm", " to ", "kg", "days ", "in ", "for ", "York "],
    *["9999-12-31", "0001-01-01", "tomorrow ", "A-1042", "a@b.co", "9" * 400, "12:30", "改成"],
]
NAMES = [
    "",
    "date",
    "end_date",
    "time",
    "quantity",
    "phone",
    "no_wrap",
    "reason",
    "weight_kg",
    "价格",
]
KEYWORDS = {
    "type": ["string", "integer", "number", "boolean", "array", "object", ["string", "null"]],
    "format": ["date", "time", "email"],
    "pattern": ["(", r"^\d+$", "^A-[0-9]{4}$", "(a{9999}){9999}"],
    "x-unit": ["kg", "%", "折", "cent"],
    "$ref": ["#", "#/properties/date", "#/nowhere"],
    **{key: [] for key in ("enum", "examples", "default", "description", "minimum", "const")},
}


def text(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(chance.choice([3, 14]))))


def value(chance, depth=2):
    kind = chance.randrange(6 if depth else 4)
    if kind == 4:
        return [value(chance, depth - 1) for _ in range(chance.randrange(4))]
    if kind == 5:
        return {chance.choice(NAMES): value(chance, depth - 1)}
    odd = [None, True, False, 0, 3, -1.5, 1042, 10**400, 1e300, float("nan"), "2025-03-13", "12:30"]
    return text(chance) if kind < 2 else chance.choice(odd)


def schema(chance, depth=1):
    made = {
        key: chance.choice([*KEYWORDS[key], value(chance), [text(chance), text(chance)]])
        for key in ["type", *chance.sample(list(KEYWORDS), 2)]
    }
    if depth:
        inner = schema(chance, depth - 1)
        made |= chance.choice([{}, {"items": inner}, {"anyOf": [inner]}, {"properties": inner}])
    return made


def check(seed):
    chance = random.Random(seed)
    roles = chance.choices(["user", "user", "assistant", "tool"], k=chance.randrange(4))
    messages = tuple(Message.model_construct(role=role, content=text(chance)) for role in roles)
    today = chance.choice([None, date(2025, 3, 12), date.min, date.max])
    conversation = Conversation(messages=messages, today=today)
    names = chance.sample(NAMES, 3)
    definition = Definition(parameters={"properties": {name: schema(chance) for name in names}})
    filled = fill_arguments(definition, conversation)
    json.dumps(filled, allow_nan=False)
    for arguments in (filled, {name: value(chance) for name in names}):
        sources = find_sources(arguments, conversation, definition)
        assert sources.keys() == arguments.keys()
        for span in (span for source in sources.values() for span in source.spans):
            assert 0 <= span.start < span.end <= len(messages[span.message].content), seed


def test_odd_input_never_raises_and_spans_lie_inside_their_message():
    for seed in range(1000):
        check(seed)
