"""The library, `/route` and the playground make the same of a reply to their question."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F

from skills_app.actions.traffic import traces
from skills_app.actions.traffic.playground import take_turn
from skills_app.models import Trace, User
from skills_app.wire.traces import Spoken
from tests.runtime.shop import CANCEL, SHOP
from tests.support.caller import said

FIRST, SECOND = {"order": "A-1042"}, {"order": "B-2077"}
# The replies after the first question, and what the last of them leads to.
TALKS = [
    *(([yes], "call", FIRST) for yes in ("Yes I confirm", "Sounds good", "是的，取消吧", "👍")),
    *(([doubt], "confirm", FIRST) for doubt in ("sure?", "ok?", "确定？", "可以？", "I guess")),
    *(([no], "none", {}) for no in ("ok 👎", "No", "No thanks", "算了", "No, I'll keep it")),
    (["sure?", "Yes"], "call", FIRST),
    (["No", "Yes"], "none", {}),
    (["No, nothing wrong, I just changed my mind"], "none", {}),
    (["Yes, I ordered the wrong size"], "confirm", FIRST),
    (["Oops, that's not the one I meant"], "ask", FIRST),
    (["No, B-2077"], "confirm", SECOND),
    (["No", "I meant B-2077"], "confirm", SECOND),
    (["No wait, wrong one"], "ask", FIRST),
    (["No wait, wrong one", "B-2077"], "confirm", SECOND),
    (["No wait, wrong one", "B-2077", "yes"], "call", SECOND),
    (["No wait, wrong one", "yes"], "ask", FIRST),
    (["No wait, wrong one", "let me look", "It's B-2077"], "confirm", SECOND),
    (["No wait, wrong one", "Sorry, A-1042 after all"], "confirm", FIRST),
    (["No wait, wrong one", "never mind"], "none", {}),
    (["No wait, wrong one, B-2077"], "confirm", SECOND),
    (["Oh no, I gave you the wrong order number", "The order is B-2077"], "confirm", SECOND),
    (["Hang on, that looks wrong to me", "B-2077"], "confirm", SECOND),
    (["不对，搞错了", "是 B-2077", "好的"], "call", SECOND),
    (["等等，不是这个", "订单号是B-2077"], "confirm", SECOND),
    (["Wrong one", "Where is my parcel B-2077?"], "call", SECOND),
]


@pytest.fixture
def admin(db):
    call_command("import_skills", SHOP, owner="Shop", embedder="none")
    return User.objects.create(username="admin", is_superuser=True)


def routed(spoken, talk):
    wire = Spoken.model_validate({"messages": said(*spoken), "conversation_id": talk})
    return traces.route_for_runtime(wire, assistant="main").exchange.decision


@pytest.fixture(params=["library", "route", "playground"])
def answer(request, runtime, admin):
    """Takes the conversation so far, and gives the decision and the assistant's reply."""

    def answer(spoken, talk):
        if request.param == "library":
            return (turn := runtime.route(said(*spoken), conversation_id=talk)), turn.reply
        if request.param == "playground":
            turn = take_turn(spoken[-1], talk, "main", None, actor=admin)
            return turn.trace.exchange.decision, turn.reply
        decision = routed(spoken, talk)
        words = {"confirm": "Go ahead?", "ask": "Which order?"}
        return decision, words.get(decision.outcome, "All right.")

    return answer


def talk_through(answer, replies, talk="c"):
    spoken = []
    for message in (CANCEL, *replies):
        spoken.append(message)
        decision, reply = answer(spoken, talk)
        spoken.append(reply)
    return decision, spoken


def test_each_talk_ends_as_the_user_meant(answer):
    ends = [talk_through(answer, replies, str(n))[0] for n, (replies, _, _) in enumerate(TALKS)]
    found = [(talk[0], end.outcome, end.arguments) for talk, end in zip(TALKS, ends, strict=True)]
    assert [each for each in found if each not in TALKS] == []
    assert ends[-1].skill == "track_parcel"


@pytest.mark.parametrize("answer", ["route", "playground"], indirect=True)
def test_a_late_yes_brings_the_question_again(answer):
    _, spoken = talk_through(answer, [])
    Trace.objects.update(time=F("time") - timedelta(hours=1))
    late, question = answer([*spoken, "Yes"], "c")
    assert (late.outcome, late.arguments) == ("confirm", FIRST)
    assert answer([*spoken, "Yes", question, "Yes"], "c")[0].outcome == "call"


def test_the_right_number_is_taken_even_if_the_assistant_did_not_ask_for_it(admin):
    spoken = [CANCEL, "Go ahead?", "No wait, wrong one", "All right, I will leave it.", "B-2077"]
    decision = [routed(spoken[:end], "c") for end in (1, 3, 5)][-1]
    assert (decision.outcome, decision.pairs) == ("confirm", [("cancel_order", SECOND)])


def test_of_two_yeses_that_reach_the_console_together_one_confirms(admin, monkeypatch):
    spoken, route_once, outcomes = [CANCEL, "Go ahead?", "Yes"], traces.route_once, []
    routed(spoken[:1], "c")

    def overtaken(*given):
        monkeypatch.setattr(traces, "route_once", route_once)
        outcomes.append(routed(spoken, "c").outcome)
        return route_once(*given)

    monkeypatch.setattr(traces, "route_once", overtaken)
    outcomes.append(routed(spoken, "c").outcome)
    assert outcomes == ["call", "confirm"]
