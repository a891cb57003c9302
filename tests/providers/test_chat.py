"""The real `openai` client against a scripted server, through `evaluate`."""

import json
import socket

import pytest
from django.core.management import CommandError

from tests.support.desk import WHERE, open_desk
from tests.support.model_server import (
    Response,
    by_shared_words,
    choose,
    completion,
    delayed,
    html_page,
    http_error,
    in_turn,
    json_answer,
    plain_text,
    tool_call,
    tool_calls,
)

desk = pytest.fixture(open_desk)
both_styles = pytest.mark.parametrize("style", ["tools", "json"])
TRACK = tool_call("track_parcel", order="A-1042")
ANSWER = '{"skill": "track_parcel", "arguments": {"order": "A-1042"}}'


@both_styles
def test_a_model_chooses_a_skill_and_fills_it(desk, style):
    desk.server.answer = lambda request: choose(request, "track_parcel", order="A-1042")
    result = desk.decide("--style", style)
    assert (result["outcome"], result["skill"]) == ("call", "track_parcel")
    assert (result["arguments"], result["origins"]) == ({"order": "A-1042"}, {"order": "stated"})
    assert result["router"] == "mock"
    [request] = desk.server.requests
    assert request.shown == ["opening_hours", "refund_order", "track_parcel"]
    assert ("tools" in request.body) == (style == "tools")
    assert request.headers["authorization"] == "Bearer sk-for-tests"


@both_styles
def test_no_call_means_no_skill(desk, style):
    desk.server.answer = lambda request: choose(request, None)
    result = desk.decide("--style", style, case=("Tell me a joke", "none"))
    assert (result["outcome"], result["skill"], result["passed"]) == ("none", "none", True)


@pytest.mark.parametrize(
    ("style", "reply"),
    [
        ("tools", tool_calls(("track_parcel", "{'order': 'A-1042',}"))),
        ("tools", plain_text(f"<tool_call>{ANSWER.replace('skill', 'name')}</tool_call>")),
        (
            "tools",
            completion(
                tool_calls=[
                    {"function": {"name": "track_parcel", "arguments": {"order": "A-1042"}}}
                ]
            ),
        ),
        ("tools", Response({"choices": TRACK.body["choices"], "usage": None})),
        ("json", plain_text(f"Here you are:\n```json\n{ANSWER}\n```")),
        ("json", plain_text(f'<think>Or {{"skill": "none"}}?</think>{ANSWER}')),
        ("json", plain_text(f'Or {{"skill": "none"}}?</think>{ANSWER}')),
        ("json", completion(content=ANSWER, reasoning_content='{"skill": "none"}')),
        ("json", completion(content=[{"type": "text", "text": ANSWER}])),
        ("json", json_answer("track_parcel", {"order": "A-1042"}, confidence="90%")),
        ("json", completion(content=ANSWER + " \ud83d")),
    ],
)
def test_a_servers_quirk_costs_no_second_request(desk, style, reply):
    desk.server.answer = in_turn(reply)
    result = desk.decide("--style", style)
    assert (result["outcome"], result["arguments"]) == ("call", {"order": "A-1042"})
    assert len(desk.server.requests) == 1


FAULTS = [
    ("tools", tool_calls(("track_parcel", "the first one")), "not valid JSON"),
    ("tools", tool_calls(("track_parcel", '{"order": NaN}')), "not valid JSON"),
    ("tools", tool_call("find_parcel"), "no skill 'find_parcel'"),
    ("json", plain_text("Tracking, I think."), "not valid JSON"),
    ("json", plain_text('{"skill": ["track_parcel"]}'), "not valid JSON"),
    ("json", json_answer("find_parcel"), "no skill 'find_parcel'"),
]


@pytest.mark.parametrize(("style", "fault", "complaint"), FAULTS)
def test_a_faulty_answer_is_pointed_out_once(desk, style, fault, complaint):
    desk.server.answer = lambda r: choose(r, "track_parcel") if r.is_retry else fault
    report = desk.evaluate("--style", style)
    assert (report["accuracy"], report["model_calls"]) == (1, 2)
    assert complaint in desk.server.requests[1].body["messages"][-1]["content"]
    assert desk.evaluate("--style", style)["model_calls"] == 0


@pytest.mark.parametrize(("style", "fault"), [each[:2] for each in FAULTS[::2]])
def test_a_second_faulty_answer_is_an_error_that_is_not_cached(desk, style, fault):
    desk.server.answer = in_turn(fault)
    report = desk.evaluate("--style", style, cases=[("Tell me a joke", "none")])
    assert (report["errors"], report["accuracy"], len(desk.server.requests)) == (1, 0, 2)
    desk.server.answer = by_shared_words
    report = desk.evaluate("--style", style, cases=[("Tell me a joke", "none")])
    assert (report["errors"], report["accuracy"], report["model_calls"]) == (0, 1, 1)


def test_a_skill_that_missed_the_shortlist_cannot_be_chosen(desk):
    desk.server.answer = in_turn(tool_call("opening_hours"))
    assert desk.decide("--top-k", 1)["outcome"] == "error"
    assert "not a skill that it was shown" in desk.stderr


@both_styles
@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_failure_is_retried(desk, style, status):
    desk.server.answer = lambda r: (
        http_error(status) if len(desk.server.requests) < 3 else by_shared_words(r)
    )
    assert desk.evaluate("--style", style)["accuracy"] == 1
    assert len(desk.server.requests) == 3


@pytest.mark.parametrize(
    ("headers", "least", "most"), [({"Retry-After": "7"}, 7, 7), ({}, 0.3, 1.1)]
)
def test_retries_wait_as_the_server_asks_or_else_back_off(desk, monkeypatch, headers, least, most):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    desk.server.answer = in_turn(*[Response({}, 429, headers)] * 2, TRACK)
    assert desk.decide()["outcome"] == "call"
    first, second = waits
    assert least <= first <= second <= most


@pytest.mark.parametrize(
    ("reply", "requests", "said"),
    [
        (http_error(429), 3, "too many requests"),
        (http_error(429, retry_after=600), 1, "too many requests"),
        (http_error(429, code="insufficient_quota"), 3, "credit or quota"),
        (http_error(500, "Out of memory"), 3, "500: Out of memory"),
        (http_error(401), 1, "refused the key"),
        (http_error(404, "The model mock does not exist"), 1, "no model called “mock”"),
        (http_error(400, "Bad header sk-for-tests"), 1, "It said: Bad header ***"),
        (http_error(400, "Cut short \ud83d"), 1, "It said: Cut short"),
        (html_page(), 1, "not as a model server does"),
        (html_page(404), 1, "not as a model server does"),
        (Response('{"choices": ['), 1, "not as a model server does"),
        (Response({"choices": []}), 1, "not as a model server does"),
        (Response({"error": {"message": "Overloaded"}}), 1, "It said: Overloaded"),
        (completion("length", content="<think>Let me"), 1, "length limit"),
        (completion("content_filter"), 1, "content filter"),
        (completion(refusal="I will not."), 1, "declined"),
        (completion(content=None), 1, "was empty"),
    ],
)
def test_a_failure_is_explained_and_never_scored(desk, reply, requests, said):
    desk.server.answer = in_turn(reply)
    report = desk.evaluate(cases=[("Tell me a joke", "none")])
    assert (report["errors"], report["accuracy"]) == (1, 0)
    assert len(desk.server.requests) == requests
    assert said in desk.stderr
    assert said in report["results"][0]["error"]["message"]


def test_a_time_out_is_retried(desk):
    desk.server.answer = in_turn(delayed(TRACK), TRACK)
    assert desk.decide("--timeout", 1)["outcome"] == "call"
    assert len(desk.server.requests) == 2


def test_a_server_that_is_not_running_is_named(desk, monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://ann:secret@{address}")
        assert desk.decide("--retries", 0)["outcome"] == "error"
    assert f"http://{address} could not be reached" in desk.stderr


def test_an_address_that_is_not_one_is_bad_input(desk, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", desk.server.url.removeprefix("http://"))
    with pytest.raises(CommandError, match="not a web address") as caught:
        desk.decide()
    assert caught.value.returncode == 2


def test_a_server_needs_no_key(desk, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert desk.evaluate()["accuracy"] == 1


def test_a_dead_server_is_not_asked_about_every_case(desk):
    desk.server.answer = in_turn(http_error(500))
    cases = [(f"Where is parcel {n}?", "track_parcel") for n in range(60)]
    assert desk.evaluate("--retries", 0, "--concurrency", 1, cases=cases)["errors"] == 60
    assert len(desk.server.requests) == 20


def test_extra_request_fields_are_sent_but_cannot_replace_what_is_tested(desk):
    fields = {"enable_thinking": False, "temperature": 1, "model": "other", "tools": []}
    catalogue = desk.catalogue(router={"request_fields": fields})
    given = {"thinking": {"type": "disabled"}, "temperature": 0}
    desk.decide("--request-fields", json.dumps(given), catalogue=catalogue)
    [request] = desk.server.requests
    assert request.body.items() >= (given | {"enable_thinking": False, "model": "mock"}).items()
    assert len(request.shown) == 3


def test_a_request_holds_no_field_that_some_servers_refuse(desk):
    desk.decide()
    assert desk.server.requests[0].body.keys() == {"model", "messages", "tools"}


@pytest.mark.parametrize(
    ("accepted", "sent"),
    [
        ("json_object", ["json_schema", "json_object", "json_object"]),
        (None, ["json_schema", "json_object", None, None]),
    ],
)
def test_a_refused_answer_format_gives_way_to_a_plainer_one(desk, accepted, sent):
    def format_of(request):
        return request.body.get("response_format", {}).get("type")

    refusal = http_error(400, "This response_format type is unavailable now")
    desk.server.answer = lambda r: by_shared_words(r) if format_of(r) == accepted else refusal
    cases = [WHERE, ("A refund, please", "refund_order")]
    assert desk.evaluate("--style", "json", "--concurrency", 1, cases=cases)["accuracy"] == 1
    assert list(map(format_of, desk.server.requests)) == sent


def test_replies_are_reused_only_for_the_same_request(desk):
    assert desk.evaluate(cases=[WHERE] * 12)["model_calls"] == 1
    assert desk.evaluate()["model_calls"] == 0
    assert desk.evaluate(model="another")["model_calls"] == 1
    assert desk.evaluate("--style", "json")["model_calls"] == 1
    assert len(desk.server.requests) == 3


def test_a_failure_is_not_cached(desk):
    desk.server.answer = in_turn(http_error(400), TRACK)
    assert [desk.decide()["outcome"] for _ in range(2)] == ["error", "call"]
