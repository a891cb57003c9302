"""What the router makes of a model's choice, through `evaluate`."""

import pytest

from tests.support.desk import ORDER, open_desk
from tests.support.model_server import in_turn, json_answer, tool_call, tool_calls

desk = pytest.fixture(open_desk)
BOTH = ("Track A-1042 and refund it", "track_parcel|refund_order", {"kind": "multi-intent"})
TWO_CALLS = tool_calls(*((name, {"order": "A-1042"}) for name in ("track_parcel", "refund_order")))
MUST_SAY = {"type": "string", "x-user-must-say": True}


def taking(**properties):
    return {"parameters": {"type": "object", "properties": properties}}


def called(result):
    return [call["skill"] for call in result["calls"]]


def asked(result):
    return [(question["parameter"], question["why"]) for question in result["questions"]]


def test_several_calls_run_by_priority(desk):
    desk.server.answer = in_turn(TWO_CALLS)
    result = desk.decide(case=BOTH, catalogue=desk.catalogue(refund_order={"priority": 5}))
    assert (called(result), result["passed"]) == (["refund_order", "track_parcel"], True)


def test_a_structured_answer_can_hold_several_calls(desk):
    also = [{"skill": "refund_order", "arguments": {"order": "A-1042"}}]
    desk.server.answer = in_turn(json_answer("track_parcel", {"order": "A-1042"}, also=also))
    assert desk.decide("--style", "json", case=BOTH)["passed"]


def test_of_two_exclusive_skills_the_higher_priority_stays(desk):
    desk.server.answer = in_turn(TWO_CALLS)
    catalogue = desk.catalogue(
        refund_order={"priority": 5}, track_parcel={"exclusive_with": ["refund_order"]}
    )
    result = desk.decide(case=BOTH, catalogue=catalogue)
    assert (called(result), result["passed"]) == (["refund_order"], False)


def test_an_unsure_model_gives_way_to_a_strong_score(desk):
    desk.server.answer = in_turn(json_answer("refund_order", confidence=0.2))
    result = desk.decide("--style", "json", case=("Has parcel A-1042 shipped?", "track_parcel"))
    assert (result["outcome"], result["skill"]) == ("call", "track_parcel")
    assert result["arguments"] == {"order": "A-1042"}


def test_an_unsure_model_with_no_strong_score_asks_which_skill_was_meant(desk):
    desk.server.answer = in_turn(json_answer("refund_order", confidence=0.2))
    result = desk.decide("--style", "json", case=("About my thing", "ask back"))
    assert (result["outcome"], result["passed"]) == ("clarify", True)
    assert result["options"][0] == "refund_order"


@pytest.mark.parametrize(
    ("arguments", "why", "requests"),
    [({}, "missing", 1), ({"order": None}, "missing", 1), ({"order": "1042"}, "invalid", 2)],
)
def test_an_unusable_value_becomes_a_question(desk, arguments, why, requests):
    desk.server.answer = in_turn(tool_call("track_parcel", **arguments))
    result = desk.decide()
    assert (result["outcome"], asked(result), result["passed"]) == ("ask", [("order", why)], True)
    assert len(desk.server.requests) == requests


def test_a_placeholder_becomes_a_question(desk):
    desk.server.answer = in_turn(tool_call("refund_order", order="A-1042", reason="N/A"))
    assert asked(desk.decide(case=("Refund A-1042", "refund_order"))) == [("reason", "placeholder")]


def test_an_invented_parameter_that_the_skill_forbids_is_dropped(desk):
    desk.server.answer = in_turn(tool_call("track_parcel", order="A-1042", colour="red"))
    closed = taking(order=ORDER)
    closed["parameters"]["additionalProperties"] = False
    result = desk.decide(catalogue=desk.catalogue(track_parcel=closed))
    assert (result["outcome"], result["arguments"]) == ("call", {"order": "A-1042"})


def test_a_value_copied_from_an_example_fails_the_case(desk):
    desk.server.answer = in_turn(tool_call("track_parcel", order="Z-9999"))
    result = desk.decide(case=("Where is my parcel?", "track_parcel"))
    assert (asked(result), result["passed"]) == ([("order", "guessed")], False)


@pytest.mark.parametrize(
    ("level", "outcome"),
    [
        ("read", "call"),
        ("write", "ask"),
        ({"level": "write", "allow_guesses": True}, "confirm"),
        ("sensitive", "ask"),
    ],
)
def test_the_permission_level_decides_what_becomes_of_a_guess(desk, level, outcome):
    desk.server.answer = in_turn(tool_call("refund_order", order="A-1042", reason="damaged"))
    catalogue = desk.catalogue(refund_order={"permission": level})
    result = desk.decide(case=("Refund A-1042", "refund_order"), catalogue=catalogue)
    assert (result["outcome"], result["passed"]) == (outcome, outcome != "ask")


@pytest.mark.parametrize(
    ("history", "message", "outcome"),
    [
        ("", "Send the parcel to Leeds", "call"),
        ("user: I live in Leeds\nassistant: Noted.", "Send the parcel", "call"),
        ("user: Hello\nassistant: Our depot is in Leeds.", "Send the parcel", "ask"),
        ("", "Send the parcel", "ask"),
    ],
)
def test_a_value_that_the_user_must_say_cannot_come_from_elsewhere(desk, history, message, outcome):
    desk.server.answer = in_turn(tool_call("track_parcel", city="Leeds"))
    catalogue = desk.catalogue(track_parcel=taking(city=MUST_SAY))
    result = desk.decide(case=(message, "track_parcel", {"history": history}), catalogue=catalogue)
    assert (result["outcome"], result["passed"]) == (outcome, outcome == "call")
    assert "x-user-must-say" not in desk.server.requests[0].text


@pytest.mark.parametrize(("city", "outcome"), [("Leeds", "call"), ("York", "ask")])
def test_the_user_must_say_it_inside_a_list_of_objects_too(desk, city, outcome):
    stops = {"type": "array", "items": taking(city=MUST_SAY, note={})["parameters"]}
    desk.server.answer = in_turn(tool_call("track_parcel", stops=[{"city": city, "note": "Ring"}]))
    catalogue = desk.catalogue(track_parcel=taking(stops=stops))
    case = ("Send the parcel to Leeds", "track_parcel")
    assert desk.decide(case=case, catalogue=catalogue)["outcome"] == outcome


def test_wrong_details_are_shown_without_failing_the_case(desk):
    desk.server.answer = in_turn(tool_call("track_parcel", order="A-1042"))
    params = {"expected_params": '{"order": "B-2000"}'}
    result = desk.decide(case=("Not sure: A-1042 or B-2000", "track_parcel", params))
    assert (result["passed"], result["details_right"]) == (True, False)


def test_a_not_for_line_counts_against_its_skill_and_never_for_it(desk):
    case = ("I want a refund for my gift card", "none")
    assert desk.decide(case=case, model="")["skill"] == "refund_order"
    fenced = {"not_for": ["a refund for my gift card"]}
    catalogue = desk.catalogue(refund_order=fenced, opening_hours=fenced)
    assert desk.decide(case=case, model="", catalogue=catalogue)["skill"] == "none"


def test_picking_the_group_first_shows_only_its_skills(desk):
    orders = {"group": "Orders"}
    desk.decide(
        catalogue=desk.catalogue(
            router={"group_first": True}, track_parcel=orders, refund_order=orders
        )
    )
    assert desk.server.requests[0].shown == ["refund_order", "track_parcel"]
