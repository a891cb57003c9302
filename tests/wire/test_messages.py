"""Tool calls and results, in each shape that agents hold them in."""

import json

import pytest

from skills_app.core.conversation import Message
from skills_app.wire.base import unknown_fields
from skills_app.wire.traces import SentTrace, Spoken
from tests.support.tool_steps import LOOKED_UP, result, user

ASKED, ORDER, NAME = LOOKED_UP[0], {"order": "A-1042"}, "track_parcel"
USED = {"type": "tool_use", "id": "c1", "name": NAME, "input": ORDER}
GIVEN = {"type": "tool_result", "tool_use_id": "c1", "content": "Not sent yet."}
SHAPES = {
    "chat": LOOKED_UP[1:],
    "anthropic": [{"role": "assistant", "content": [USED]}, {"role": "user", "content": [GIVEN]}],
    "responses": [
        {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": NAME, "arguments": ORDER},
        {"type": "function_call_output", "call_id": "c1", "output": "Not sent yet."},
    ],
    "langchain": [
        {"role": "ai", "content": "", "tool_calls": [{"id": "c1", "name": NAME, "args": ORDER}]},
        LOOKED_UP[2],
    ],
}


def read(*messages):
    return [each.as_openai() for each in Spoken(messages=messages).conversation(None).messages]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_conversation(shape):
    assert read(ASKED, *SHAPES[shape]) == LOOKED_UP
    assert not list(unknown_fields(SentTrace, {"messages": SHAPES[shape]}))


def test_results_inside_a_users_message_are_told_apart_from_the_users_words():
    parts = [GIVEN, GIVEN | {"tool_use_id": "c2"}, {"type": "text", "text": "Hurry."}]
    results = [result(id, "Not sent yet.") for id in ("c1", "c2")]
    assert read({"role": "user", "content": parts}) == [*results, user("Hurry.")]


@pytest.mark.parametrize("data", [{"days": 3}, [{"type": "flight", "seats": 2}], []])
def test_a_result_that_is_data_is_kept_as_json(data):
    assert json.loads(read(ASKED, result("c1", data))[1]["content"]) == data


def test_a_plain_message_is_stored_as_it_always_was():
    assert Message(role="user", content="Hi").data() == user("Hi")
