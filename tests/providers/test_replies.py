"""Replies that real models have given, each with the call that it means."""

import json
from pathlib import Path

import pytest

from tests.support.desk import open_desk
from tests.support.model_server import completion, in_turn, plain_text, tool_call, tool_calls

desk = pytest.fixture(open_desk)
REPLIES = sorted(Path(__file__).with_name("replies").glob("*.json"))


@pytest.mark.parametrize("way", ["tools", "route"])
@pytest.mark.parametrize("path", REPLIES, ids=lambda path: path.stem)
def test_a_reply_gives_the_call_that_it_means(desk, path, way):
    known = json.loads(path.read_text())
    desk.server.answer = in_turn(completion(**known["reply"]))
    catalogue = desk.catalogue(known["skills"], way=way)
    result = desk.decide(catalogue=catalogue, case=(known["message"], known["skill"]))
    assert (result["outcome"], result["skill"]) == ("call", known["skill"])
    assert result["arguments"] == known["arguments"]
    assert len(desk.server.requests) == 1


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (tool_calls(("track_parcel", "the first one")), "error"),
        (tool_call("find_parcel"), "error"),
        (plain_text("<tool_call>track it</tool_call>"), "error"),
        (completion("tool_calls", content="One moment."), "error"),
        (completion("MALFORMED_FUNCTION_CALL", content="One moment."), "error"),
        (tool_call("track_parcel", order="1042"), "ask"),
        (tool_call("track_parcel", order=""), "ask"),
        (completion(function_call={"name": "opening_hours", "arguments": "{}"}), "call"),
    ],
)
def test_the_model_of_an_assistant_that_takes_the_tool_list_is_asked_once(desk, reply, outcome):
    desk.server.answer = in_turn(reply, tool_call("track_parcel", order="A-1042"))
    assert desk.decide(catalogue=desk.catalogue(way="tools"))["outcome"] == outcome
    assert len(desk.server.requests) == 1


@pytest.mark.parametrize(
    ("name", "description", "message", "outcome"),
    [
        ("note", "", "Clear my note", "call"),
        ("note", "Empty for none.", "Change my note", "call"),
        ("note", "", "Change my note", "ask"),
        ("note", "Must not be empty.", "Clear my note", "ask"),
        ("note_id", "", "Delete my note", "ask"),
    ],
)
def test_a_required_text_is_empty_only_on_purpose(desk, name, description, message, outcome):
    schema = {
        "properties": {name: {"type": "string", "description": description}},
        "required": [name],
    }
    catalogue = desk.catalogue([{"name": "edit", "description": "Edits.", "parameters": schema}])
    desk.server.answer = in_turn(tool_call("edit", **{name: ""}))
    assert desk.decide(catalogue=catalogue, case=(message, "edit"))["outcome"] == outcome
