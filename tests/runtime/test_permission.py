from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runtime.shop import CANCEL, call, handle
from tests.support.caller import said

CANCELLED = [("cancel_order", {"order": "A-1042", "notify": True})]
REFUND = "Pay 40 back to my card"


@pytest.fixture
def calls(runtime):
    return handle(runtime, cancel_order="Cancelled.", opening_hours="Nine.")


def statuses(results):
    return [each.meta["status"] for each in results]


def test_a_change_waits_for_confirmation_and_then_runs_once(runtime, calls):
    turn = runtime.route(CANCEL)
    [question] = turn.run()
    assert question.summary == turn.reply
    assert turn.reply == "Shall I go ahead with “Cancel an order” (order: A-1042; notify: true)?"
    assert (statuses(turn.run(confirmed="guess")), calls) == (["confirm"], [])
    with pytest.raises(TypeError, match="confirmation"):
        turn.run(confirmed=True)
    with ThreadPoolExecutor(8) as pool:
        clicks = [pool.submit(turn.run, confirmed=question.meta["confirmation"]) for _ in range(8)]
    assert {click.result()[0].result for click in clicks} == {"Cancelled."}
    assert calls == CANCELLED


def test_a_confirmation_fits_no_other_arguments_user_or_conversation(runtime, load, calls):
    who = {"conversation_id": "c", "user_id": "ann"}
    both, wanted = f"{CANCEL} and B-2077", [("cancel_order", {"order": "A-1042"})]
    confirmed = runtime.record(both, wanted, **who).run()[0].meta["confirmation"]
    for turn in (
        runtime.record(both, [("cancel_order", {"order": "B-2077"})], **who),
        runtime.record(both, wanted, **who | {"user_id": "bob"}),
        runtime.record(both, wanted, **who | {"conversation_id": "d"}),
    ):
        assert statuses(turn.run(confirmed=confirmed)) == ["confirm"]
    other_process = load()
    ran = handle(other_process, cancel_order="Cancelled.")
    other_process.record(both, wanted, **who).run(confirmed=confirmed)
    assert (calls, ran) == ([], CANCELLED)


def test_changing_what_was_shown_does_not_change_what_runs(runtime, calls):
    turn = runtime.route(CANCEL)
    [question] = turn.run()
    for arguments in (turn.arguments, turn.calls[0][1], question.meta["call"]["arguments"]):
        arguments["order"] = "B-2077"
    turn.run(confirmed=question.meta["confirmation"])
    assert calls == CANCELLED


@pytest.mark.parametrize(
    ("first", "yes"), [(CANCEL, "Yes, cancel it"), ("取消订单 A-1042", "好的")]
)
def test_a_yes_in_the_conversation_confirms_once(runtime, calls, first, yes):
    messages = said(first, runtime.route(first, conversation_id="c").reply, yes)
    turn = runtime.route(messages, conversation_id="c")
    assert (turn.outcome, statuses(turn.run())) == ("call", ["ok"])
    runtime.route([*messages, *said("", "Cancelled.", yes)[1:]], conversation_id="c").run()
    runtime.route(messages, conversation_id="c").run()
    assert calls == CANCELLED


@pytest.mark.parametrize(
    ("later", "who"),
    [
        (["No"], {}),
        (["Yes, but B-2077"], {}),
        (["No", "Fine.", "Yes"], {}),
        (["Yes"], {"user_id": "bob"}),
        (["Yes"], {"conversation_id": ""}),
    ],
)
def test_nothing_else_in_a_conversation_confirms(runtime, calls, later, who):
    spoken = [CANCEL, runtime.route(CANCEL, conversation_id="c").reply, *later]
    for end in range(3, len(spoken) + 1, 2):
        runtime.route(said(*spoken[:end]), **{"conversation_id": "c"} | who).run()
    assert calls == []


def test_a_no_is_acknowledged_and_not_taken_for_a_value(runtime):
    question = runtime.route(CANCEL, conversation_id="c").reply
    turn = runtime.route(said(CANCEL, question, "No."), conversation_id="c")
    assert (turn.outcome, turn.reply, turn.run()) == ("none", "All right, I will leave it.", [])


@pytest.mark.parametrize(("order", "ran"), [("A-1042", CANCELLED), ("B-2077", [])])
def test_after_a_yes_the_agents_own_model_may_only_repeat_the_call(runtime, calls, order, ran):
    messages = said(CANCEL)
    runtime.record(messages, [("cancel_order", {"order": "A-1042"})], conversation_id="c").run()
    messages.append({"role": "tool", "content": "Ask the user."})
    runtime.record(messages, None, conversation_id="c")
    messages += said("", "Cancel A-1042?", "yes")[1:]
    runtime.record(messages, [("cancel_order", {"order": order})], conversation_id="c").run()
    assert calls == ran


def test_each_of_several_calls_is_confirmed_by_itself_and_order_is_kept(runtime, calls):
    cancel = ("cancel_order", {"order": "A-1042"})
    turn = runtime.record(CANCEL, [cancel, cancel, ("opening_hours", {})])
    results = turn.run()
    assert statuses(results) == ["confirm", "waiting", "waiting"]
    results = turn.run(confirmed=results[0].meta["confirmation"])
    assert statuses(results) == ["ok", "confirm", "waiting"]
    assert statuses(turn.run(confirmed=results[1].meta["confirmation"])) == ["ok"] * 3
    assert len(calls) == 3


@pytest.mark.parametrize("policy", [None, lambda *_: False, lambda *_: "no", lambda *_: 1 / 0])
def test_a_sensitive_skill_is_denied_unless_the_policy_says_true(load, policy):
    runtime = load(policy=policy)
    calls = handle(runtime, refund="Paid.")
    assert (call(runtime, "refund", REFUND, amount=40).meta["code"], calls) == ("S4001", [])


def test_the_policy_sees_the_call_and_is_asked_again_after_confirmation(load):
    asked, answers = [], iter([True, True, True, False])

    async def policy(*about):
        asked.append(about)
        return next(answers)

    runtime = load(policy=policy)
    calls = handle(runtime, refund="Paid.")
    for status in ("ok", "failed"):
        turn = runtime.record(REFUND, [("refund", {"amount": 40})], user_id="ann")
        assert statuses(turn.run(confirmed=turn.run()[0].meta["confirmation"])) == [status]
    assert (asked[0], len(calls)) == (("refund", {"amount": 40}, "ann"), 1)


def test_a_level_that_forbids_guesses_forbids_the_agents_own_models_too(load):
    result = call(load(policy=lambda *_: True), "refund", REFUND, amount=400)
    assert (result.meta["code"], result.meta["parameter"]) == ("S1002", "amount")


def test_an_admins_level_that_ranks_as_sensitive_needs_the_policy(load, shop_file):
    level = {"level": "legal", "rank": 40, "approvals": 2, "confirm": False, "allow_guesses": True}
    runtime = load(shop_file({"name": "sue", "permission": level}))
    handle(runtime, sue="Sued.")
    assert call(runtime, "sue").meta["code"] == "S4001"
