"""The editor and the studies, for a web chat that takes the tool list beside a routed `main`."""

import json

import pytest

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.actions.releases.publish import enact
from skills_app.actions.traffic.intake import record_traces
from skills_app.core.skill import Example, NegativeExample
from skills_app.core.tools import tool_of
from skills_app.models import Draft, EvalCase, Study, Trace
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.people import command_line
from skills_app.queries.proposal import Proposal
from skills_app.wire.traces import SentTrace
from tests.support import steps
from tests.support.caller import Caller
from tests.support.model_server import ModelServer
from tests.support.page_steps import GREEDY, LIVE, add_server
from tests.support.shop_model import by_keyword
from tests.support.visitor import do_queued_runs
from tests.support.writing import writes

COURIER = "Has the courier scanned it yet?"
LATE = "The refund is late and missing"
EXAMPLE = "Where is parcel A-1042?"
CHAT = "?assistant=chat"


def set_up(name, **settings):
    change = open_change("Assistants", actor=command_line())
    set_assistant(change, name, actor=command_line(), **settings)
    enact(Proposal(change), command_line())


@pytest.fixture(autouse=True)
def chat(shop):
    set_up("chat", title="Web chat", way="tools", skills=["track_parcel", "refund_status"])


@pytest.fixture
def api(owner):
    return Caller("manage", user="owner")


@pytest.fixture
def own_model(admin):
    with ModelServer(by_keyword) as server:
        add_server(admin, server)
        set_up("chat", router={"model": "tiny", "endpoint": "local"})
        yield server


def path_of(change, skill="track_parcel"):
    return f"changes/{change.pk}/skills/{skill}"


def with_example(owner, message=COURIER):
    return steps.drafted(owner, LIVE, examples=(Example(user=message),))


def said(text, assistant, *more, **marks):
    trace = SentTrace.model_validate(
        {
            "id": f"t{Trace.objects.count()}",
            "messages": [{"role": "user", "content": text}, *more],
            "calls": [{"skill": "track_parcel"}],
        }
    )
    record_traces([trace], assistant=assistant, **marks)
    return Trace.objects.latest("pk")


def studied(api, route, body=b""):
    assert (started := api.post(route, body)).status_code == 202, started.json()
    do_queued_runs()
    return api.get(route).json()


def codes(api, route, fields=None):
    return {each["code"] for each in api.post(route, fields or {}).json()["advice"]}


def test_the_preview_is_the_tool_with_examples_only_where_they_are_sent(owner):
    editor = f"/{path_of(with_example(owner))}"
    [routed], [listed] = (owner.open(editor + each).all("#given") for each in ("", CHAT))
    assert COURIER in routed
    assert COURIER not in listed
    assert "The order number." in owner.all("#given dl")[0]
    tool = tool_of(live_catalogue("chat").by_name["track_parcel"])
    assert json.loads(owner.page.select_one("#given pre").text) == tool.model_dump()
    assert "reach: Main assistant. These do not reach: Web chat." in owner.all("[data-reach]")[0]


def test_a_routed_model_is_sent_only_the_first_examples(owner, api, own_model):
    set_up("main", router={"model": "tiny", "endpoint": "local", "examples_shown": 1})
    fields = {"examples": [{"user": "One"}, {"user": "Two"}]}
    given = api.post(f"{path_of(steps.drafted(owner))}/advice", fields).json()
    assert [each["user"] for each in given["examples"]] == ["One"]
    assert given["examples_reach"] == ["main"]


def test_one_press_says_an_example_in_the_description_once(owner):
    counter = NegativeExample(user="Where is my money?", instead="refund_status")
    change = steps.drafted(
        owner, LIVE, examples=(Example(user=COURIER),), negative_examples=(counter,)
    )
    owner.open(f"/{path_of(change)}{CHAT}").press("Say it under Use when")
    owner.press("Say it under Use when").press("Say it under Not for")
    wording = Draft.objects.get(change=change).definition.wording
    assert wording.use_when == (COURIER,)
    assert [(each.text, each.instead) for each in wording.not_for] == [
        (counter.user, "refund_status")
    ]
    assert COURIER in owner.all("#use_when")[0]
    assert not owner.says("example_unread", example=COURIER)


def test_advice_goes_by_what_each_assistant_reads_and_has(owner, api):
    route = f"{path_of(with_example(owner))}/advice"
    fields = {"not_for": [{"text": "Moving house", "instead": "change_address"}]}
    extra = codes(api, route + CHAT, fields) ^ codes(api, route, fields)
    assert extra == {"example_unread", "skill_not_given"}


def test_a_word_moved_into_an_example_is_removed_for_the_chat_alone(owner, api):
    route = f"{path_of(steps.drafted(owner))}/advice"
    fields = {"summary": "Shows where a parcel is.", "examples": [{"user": "My delivery?"}]}
    for marks in ({"assistant": "main"}, {"assistant": "chat", "is_staging": True}) * 2:
        said("Any news of the delivery?", **marks)
    assert "removed_word" not in codes(api, route, fields) | codes(api, route + CHAT, fields)
    for _ in range(2):
        said("Any news of the delivery?", "chat")
    assert "removed_word" in codes(api, route + CHAT, fields)


def test_an_example_moves_nothing_in_the_chat_s_estimate(owner, api):
    route = f"{path_of(with_example(owner))}/likely"
    assert api.post(route, {}).json()["moves"]
    assert not api.post(route + CHAT, {}).json()["moves"]


def test_the_estimate_leaves_out_cases_of_skills_that_the_assistant_lacks(owner, api):
    route, fields = (
        f"{path_of(steps.drafted(owner))}/likely",
        {"use_when": ["Close my account"], "summary": "Close my account"},
    )
    moves = api.post(route + CHAT, fields).json()["moves"]
    assert moves
    assert "Close my account" not in {each["message"] for each in moves}


def test_a_message_is_tried_for_the_chosen_assistant(owner):
    change = with_example(owner)
    for assistant in ("main", "chat"):
        owner.post(f"/changes/{change.pk}/try", message=COURIER, assistant=assistant)
    tried = Trace.objects.filter(change=change).values_list("assistant", "skill")
    assert dict(tried) == {"main": "track_parcel", "chat": "none"}


def test_an_assistant_that_is_unknown_or_lacks_the_skill_is_refused(owner, api):
    change = steps.drafted(owner, skill="change_address")
    for query in (CHAT, "?assistant=nobody"):
        refused = api.post(f"{path_of(change, 'change_address')}/advice{query}", {})
        assert refused.status_code == 400
        assert "main" in refused.text


def test_each_assistant_keeps_its_own_suggestion(owner, api):
    route = f"{path_of(steps.drafted(owner, GREEDY))}/suggestion"
    first, second = (studied(api, route + query)["study"]["id"] for query in ("", CHAT))
    assert api.get(route).json()["study"]["id"] == first != second
    assert Study.objects.get(pk=second).options == {"assistant": "chat"}


def test_a_replay_takes_the_assistant_s_own_traffic(owner, api):
    own = said(LATE, "chat")
    said(LATE, "chat", is_staging=True)
    said(LATE, "main")
    route = f"changes/{steps.drafted(owner, GREEDY).pk}/replay"
    [move] = studied(api, route + CHAT, {})["result"]["moves"]
    assert move["traces"] == [own.pk]
    assert api.get(route).json()["study"] is None


def test_an_example_gives_the_chat_nothing_to_replay(owner, api):
    said(COURIER, "chat")
    refused = api.post(f"changes/{with_example(owner).pk}/replay{CHAT}", {})
    assert refused.json()["error"]["code"] == "empty"


def test_a_replay_keeps_the_results_that_a_decision_followed(owner, api, own_model):
    call = {"id": "c", "type": "function", "function": {"name": "track_parcel", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": "c", "content": "Lost in Leeds"}
    said("My parcel?", "chat", {"role": "assistant", "tool_calls": [call]}, result)
    studied(api, f"changes/{steps.drafted(owner).pk}/replay{CHAT}", {})
    assert {each.body["messages"][-1]["content"] for each in own_model.requests} == {
        "Lost in Leeds"
    }


def test_the_chat_has_no_settings_to_tune_and_no_built_in_side(committed_db, owner, api, own_model):
    change = f"changes/{steps.drafted(owner, plain_description='Finds a parcel.').pk}"
    assert api.post(f"{change}/tuning{CHAT}").json()["error"]["code"] == "no_settings"
    assert "Suggest settings" not in owner.open(f"/{change}/tuning{CHAT}").buttons
    assert list(api.get(f"{change}/contest{CHAT}").json()["choosers"]) == ["change"]
    owner.press("Try both")
    do_queued_runs()
    owner.reload().press("Use B")
    routers = Proposal(Draft.objects.get(change__state="draft").change).candidate.assistants
    assert {each.name: each.router.plain_descriptions for each in routers} == {
        "main": False,
        "chat": True,
    }


def test_ideas_find_a_neighbour_though_the_chat_s_model_gives_no_scores(
    committed_db, api, own_model
):
    answer = {"near_misses": [{"message": "Shut it all down", "belongs_to": "none"}]}
    own_model.answer = writes(answer)
    route = "skills/track_parcel/ideas"
    offer = studied(api, route + CHAT)
    assert "refund_status" in {each["about"] for each in offer["checklist"]}
    [key] = (each["key"] for each in offer["ideas"] if each["expected"] == "none")
    api.post(f"{route}/take{CHAT}", {"ideas": {key: ""}})
    assert EvalCase.objects.latest("pk").case.assistants == ("chat",)


def test_alike_examples_are_no_overlap_for_the_chat(owner, api):
    same = tuple(Example(user=f"Will refund {n} reach the bank, and when?") for n in range(6))
    steps.drafted(owner, LIVE, examples=same)
    pairs = [
        [each["pair"] for each in api.get(f"overlaps{query}").json()["results"]]
        for query in ("", CHAT)
    ]
    assert pairs == [[["refund_status", "track_parcel"]], []]


def parts_tried(api, route, body=b""):
    study = api.post(route, body).json()["id"]
    do_queued_runs()
    return {each["part"] for each in api.get(f"sentences/{study}").json()["result"]["tried"]}


def test_the_deciding_sentence_is_never_an_example_that_was_not_seen(api):
    route = f"cases/{EvalCase.objects.get(message='Where is my parcel?').pk}/sentences"
    assert parts_tried(api, route, {}) == {"summary", "examples"}
    assert parts_tried(api, route, {"assistant": "chat"}) == {"summary"}


def test_nor_for_a_routed_assistant_whose_own_model_chose(api):
    assert parts_tried(api, f"traces/{said(EXAMPLE, 'main').pk}/sentences") == {"summary"}
