"""Several steps in the playground, its two columns, and running a confirmed turn again."""

import pytest

from skills_app.actions.changes import changes
from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.actions.releases.publish import enact
from skills_app.actions.traffic.erasure import erase_user
from skills_app.models import Endpoint, Trace
from skills_app.queries.proposal import Proposal
from tests.support import steps
from tests.support.caller import Caller, said
from tests.support.model_server import ModelServer, plain_text, tool_call
from tests.support.traffic import PHONE, sent

TALK = "a" * 32
PAGE = f"/playground?talk={TALK}"
REQUEST = "Has my refund come? If not, where is the parcel?"


def in_steps(request):
    results = [m["content"] for m in request.body["messages"] if m["role"] == "tool"]
    if not results:
        return tool_call("refund_status")
    if len(results) == 1 and "B-2077" in results[0]:
        return tool_call("track_parcel", order="B-2077")
    return plain_text(f"I read: {results[-1]}")


@pytest.fixture
def model(admin):
    with ModelServer(in_steps) as server:
        Endpoint.objects.create(name="local", base_url=server.url, model="m", retries=0)
        change = open_change("Use a model", actor=admin.user)
        router = {"model": "m", "endpoint": "local", "system_prompt": "Be brief."}
        set_assistant(change, "main", way="tools", router=router, actor=admin.user)
        enact(Proposal(change), admin.user, None)
        yield server


def test_both_columns_read_each_result_and_go_on_to_an_answer(model, owner):
    change = steps.drafted(owner)
    owner.open(f"{PAGE}&change={change.pk}").press("Send", message=REQUEST)
    assert owner.press("Go on").all(".errorlist")
    stale = owner.another_tab()
    owner.press("Go on", text0="Not yet, for order B-2077")
    assert stale.press("Go on", text0="Late").all("[role=alert]")
    owner.press("Go on", way0="fails")
    assert owner.all(".replies .card b") == ["Check a refund", "Track a parcel", "Answer"] * 2
    assert owner.text.count('I read: {"error": "S2001"') == 2
    assert "Go on" not in owner.buttons
    assert not Trace.objects.filter(has_guess=True).exists()
    owner.press("Send", message="Thanks")
    roles = [each["role"] for each in model.requests[-1].body["messages"]]
    assert roles == ["system", "user", *["assistant", "tool"] * 2, "assistant", "user"]


def test_a_real_result_is_masked_and_erased_with_its_customer(model, support, admin):
    found = {"order": "B-2077", "phone": PHONE}
    sent("Refund?", "refund_status", result=found, user_id="mei", conversation_id="c")
    sent("Parcel?", result="In another customer's van", user_id="bo", conversation_id="d")
    support.open(PAGE).press("Send", message=REQUEST)
    [real] = set(support.values("[name=way0]")) - {"typed", "fails"}
    support.press("Go on", way0=real)
    assert "B-2077" in model.requests[-1].text
    assert PHONE not in model.requests[-1].text + support.text
    assert "another customer" not in support.text
    other = f"{Trace.objects.get(user_id='bo').pk}.0"
    assert support.press("Go on", way0=other).all("[role=alert]")
    support.press("Go on", way0="typed", text0="In the van")
    erase_user("mei", actor=admin.user)
    assert list(Trace.objects.values_list("user_id", flat=True)) == ["bo"]


def test_the_api_gives_results_too_and_the_cap_holds(model, admin, monkeypatch):
    monkeypatch.setattr("skills_app.queries.playground.MOST_STEPS", 1)
    sent("Refund?", "refund_status", result="For B-2077")
    api = Caller("manage", user="admin")
    [[real]] = api.post("playground", {"talk": TALK, "message": REQUEST}).json()["real_results"]
    giving = {"talk": TALK, "results": [{"real": real["id"]}]}
    assert api.post("playground", giving).json()["decision"]["calls"][0]["skill"] == "track_parcel"
    assert api.post("playground", giving).json()["error"]["code"] == "nothing_waits"


def test_a_published_draft_keeps_its_column_and_says_so(owner, reviewer):
    change = steps.drafted(owner)
    owner.open(f"{PAGE}&change={change.pk}").press("Send", message="Has the courier scanned it?")
    steps.finish(owner, reviewer)
    owner.press("Send", message="Where is my parcel B-2210?")
    assert "published, in release 2" in owner.all("[role=status]")[-1]
    live, draft, later, _ = owner.all(".replies h2")
    assert (live, later) == ("Live, release 1", "Live, release 2")
    assert change.title in draft
    assert Trace.objects.filter(change=change).count() == 1


@pytest.mark.parametrize("asked_by", ["console", "assistant"])
def test_running_a_confirmed_turn_again_keeps_the_confirmation(support, asked_by):
    wish = "Close the account for good"
    if asked_by == "console":
        support.open(PAGE).press("Send", message=wish).press("Send", message="Yes")
    else:
        sent("", "close_account", messages=said(wish, "Shall I close it?", "Yes"))
    for _ in range(2):
        support.post(f"/traces/{Trace.objects.latest('pk').pk}/run-again")
        again = Trace.objects.latest("pk")
        assert (bool(again.copy_of), again.outcome, again.skill) == (True, "call", "close_account")


def test_it_says_when_the_built_in_router_stands_in_for_the_assistants_model(owner, reviewer):
    assert "stands in" not in owner.open("/playground").text
    change = changes.open_change("Its own model chooses", actor=owner.user)
    set_assistant(change, "main", way="tools", actor=owner.user)
    steps.finish(owner, reviewer)
    assert "the built-in router stands in" in owner.open("/playground").text
