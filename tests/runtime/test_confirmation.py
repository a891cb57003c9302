"""A confirmation works once, for its own turn, and not for long."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from skills_app.runtime import Runtime
from tests.runtime.shop import CANCEL, PARCEL, SHOP, call, handle, python
from tests.support.caller import said

WANTED = [("cancel_order", {"order": "A-1042"})]
WHO = {"conversation_id": "c", "user_id": "ann"}


@pytest.fixture
def calls(runtime):
    return handle(runtime, cancel_order="Cancelled.")


@pytest.fixture
def wait_an_hour(monkeypatch):
    now = time.time
    return lambda: monkeypatch.setattr(time, "time", lambda: now() + 3600)


def token_of(turn):
    return turn.run()[0].meta["confirmation"]


def status(turn, token):
    return turn.run(confirmed=token)[0].meta["status"]


@pytest.mark.parametrize("who", [WHO, {}])
def test_a_used_token_runs_nothing_again(runtime, calls, who):
    turn = runtime.route(CANCEL, **who)
    token = token_of(turn)
    assert status(turn, token) == "ok"
    assert status(runtime.record(CANCEL, WANTED, **who), token) == "confirm"
    assert status(runtime.route(CANCEL, **who), token) == "confirm"
    assert len(calls) == 1


@pytest.mark.parametrize("who", [WHO, {}, {"user_id": "ann"}])
@pytest.mark.parametrize("messages", [said(CANCEL), said(CANCEL, "Sure?", CANCEL)], ids=len)
def test_an_unused_token_fits_no_other_turn(runtime, calls, who, messages):
    token = token_of(runtime.route(CANCEL, **who))
    assert (status(runtime.route(messages, **who), token), calls) == ("confirm", [])


@pytest.mark.parametrize("who", [{}, {"user_id": "ann"}])
def test_with_no_conversation_id_a_token_fits_only_its_own_turn(runtime, calls, who):
    first, second = (runtime.record(CANCEL, WANTED, **who) for _ in range(2))
    token = token_of(first)
    assert (status(second, token), status(first, token)) == ("confirm", "ok")


@pytest.mark.parametrize("who", [WHO, {}])
@pytest.mark.parametrize("reply", ["No", "sure?", "When do you open?"])
@pytest.mark.parametrize("is_recorded", [False, True])
def test_any_reply_but_yes_ends_the_token(runtime, load, calls, who, reply, is_recorded):
    turn = runtime.route(CANCEL, **who)
    token, messages = token_of(turn), said(CANCEL, turn.reply, reply)
    # With an id, it does not matter which of the agent's processes hears the reply.
    hearer = load() if who and is_recorded else runtime
    hearer.record(messages, None, **who) if is_recorded else hearer.route(messages, **who)
    assert status(turn, token) == status(runtime.record(CANCEL, WANTED, **who), token) == "confirm"
    assert calls == []


def test_a_yes_that_is_taken_back_before_it_is_run_runs_nothing(runtime, calls):
    spoken = [CANCEL, runtime.route(CANCEL, **WHO).reply, "Yes"]
    agreed = runtime.route(said(*spoken), **WHO)
    runtime.route(said(*spoken, "One moment.", "No, stop"), **WHO)
    agreed.run()
    assert calls == []


@pytest.mark.parametrize("who", [WHO, {}])
def test_a_late_click_brings_the_question_again(runtime, calls, wait_an_hour, who):
    turn = runtime.route(CANCEL, **who)
    token = token_of(turn)
    wait_an_hour()
    [again] = turn.run(confirmed=token)
    assert (again.summary, status(turn, token), calls) == (turn.reply, "confirm", [])
    assert status(turn, again.meta["confirmation"]) == "ok"


def test_a_late_yes_brings_the_question_again(runtime, calls, wait_an_hour):
    question = runtime.route(CANCEL, **WHO).reply
    wait_an_hour()
    late = runtime.route(said(CANCEL, question, "Yes"), **WHO)
    assert (late.outcome, late.reply, calls) == ("confirm", question, [])
    runtime.route(said(CANCEL, question, "Yes", question, "Yes"), **WHO).run()
    assert len(calls) == 1


def test_of_many_workers_that_get_the_same_click_one_runs_the_call(load):
    workers = [load() for _ in range(4)]
    ran = [handle(each, cancel_order="Cancelled.") for each in workers]
    token = token_of(workers[0].route(CANCEL, **WHO))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: status(each.record(CANCEL, WANTED, **WHO), token), workers * 2))
    assert sum(map(len, ran)) == 1


@pytest.mark.slow
def test_a_token_that_another_process_used_is_used(runtime, calls, tmp_path):
    script = """
import sys
from skills_app.runtime import Runtime

runtime = Runtime(sys.argv[1], cache=sys.argv[2])
runtime.handler("cancel_order")(lambda call: "Cancelled.")
turn = runtime.record(sys.argv[3], [("cancel_order", {"order": "A-1042"})], conversation_id="c")
print(turn.run(confirmed=sys.argv[4])[0].summary)
"""
    turn = runtime.route(CANCEL, conversation_id="c")
    token = token_of(turn)
    assert python("-c", script, SHOP, tmp_path / "cache", CANCEL, token) == "Cancelled.\n"
    assert (status(turn, token), calls) == ("confirm", [])


def test_confirming_needs_no_cache_folder(tmp_path):
    (tmp_path / "file").touch()
    runtime = Runtime(SHOP, cache=tmp_path / "file", refresh_seconds=None)
    handle(runtime, cancel_order="Cancelled.")
    token = token_of(runtime.route(CANCEL, **WHO))
    again = [status(runtime.record(CANCEL, WANTED, **WHO), token) for _ in range(2)]
    assert again == ["ok", "confirm"]


def test_an_emptied_cache_folder_only_brings_the_question_again(runtime, calls, tmp_path):
    turn = runtime.route(CANCEL, **WHO)
    token = token_of(turn)
    shutil.rmtree(tmp_path / "cache")
    assert (status(turn, token), status(turn, token_of(turn))) == ("confirm", "ok")


def test_old_tokens_are_cleared_away(runtime, tmp_path, wait_an_hour):
    for number in range(3):
        runtime.route(CANCEL, conversation_id=f"old {number}")
    wait_an_hour()
    runtime.route(CANCEL, **WHO)
    assert len(list(tmp_path.glob("cache/confirmations/*/*"))) == 1


def test_an_agents_own_model_takes_a_workflow_through_doubt_and_two_yeses(load):
    runtime, messages = load(policy=lambda *_: True), []
    calls = handle(runtime, track_parcel=PARCEL, cancel_order="Cancelled.", refund="Paid.")
    for text in ("Give up on A-1042", "ok?", "Sounds good", "是的，退款吧"):
        messages += said(text)
        [result] = runtime.record(messages, [("give_up", {"order": "A-1042"})], **WHO).run()
        messages.append({"role": "tool", "content": result.summary})
        runtime.record(messages, None, **WHO)
        messages.append({"role": "assistant", "content": result.summary})
    assert [skill for skill, _ in calls] == ["track_parcel", "cancel_order", "refund"]


def test_a_skill_that_changes_data_refuses_a_value_that_nothing_supports(runtime):
    meta = call(runtime, "cancel_order", "Cancel my order", order="C-7731").meta
    assert (meta["code"], meta["parameter"]) == ("S1002", "order")


@pytest.mark.parametrize(
    ("messages", "shown"),
    [
        (said("Credit A-1042"), "(order: A-1042; amount: 75 [my guess])"),
        (said("Credit A-1042", "Amount: 75?", "Eh?"), "(order: A-1042; amount: 75 [my guess])"),
        (said("Credit 75 to A-1042"), "(order: A-1042; amount: 75)"),
        (said("给 A-1042 补偿"), "（order: A-1042; amount: 75［我猜的］）"),
    ],
)
def test_where_guesses_are_allowed_the_question_marks_them(load, shop_file, messages, shown):
    credit = {"name": "credit", "permission": {"level": "write", "allow_guesses": True}}
    runtime = load(shop_file(credit | {"parameters": {"order": "string", "amount": "integer"}}))
    assert shown in call(runtime, "credit", messages, order="A-1042", amount=75).summary
