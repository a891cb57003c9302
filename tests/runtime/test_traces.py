import os
import threading

import pytest

from skills_app.models import Agent, Trace
from skills_app.runtime import Failure
from tests.runtime.link import DOWN
from tests.runtime.shop import CANCEL, WHERE, eventually, handle, python, trace_of
from tests.support.caller import said


def test_a_trace_holds_the_decision_and_what_came_of_it(connect):
    runtime = connect(agent="desk")
    handle(runtime, track_parcel={"state": "van"})
    turn = runtime.route(WHERE, conversation_id="c", user_id="ann")
    turn.run()
    runtime.complete(turn.id)
    trace = trace_of(runtime, turn)
    assert (trace.release_number, trace.conversation_id, trace.user_id) == (1, "c", "ann")
    assert (trace.outcome, trace.succeeded, trace.completed) == ("call", True, True)
    assert (trace.exchange.result, trace.has_drift) == ({"state": "van"}, False)
    assert trace.run_ms is not None
    decision = trace.exchange.decision
    assert (decision.router, decision.origins) == ("built-in", {"order": "stated"})
    assert trace.agent == Agent.objects.get().name == "desk"


def test_failures_questions_and_unserved_messages_are_told_apart(connect):
    runtime = connect()
    handle(runtime, track_parcel=Failure("S3001"))
    turns = [
        runtime.route(WHERE),
        runtime.record(WHERE, [("track_parcel", {"order": "7"})]),
        runtime.route("Where is my parcel?"),
        runtime.record("Zzz", None),
    ]
    for turn in turns:
        turn.run()
    runtime.record([*said(WHERE), {"role": "tool", "content": "In the van."}], None)
    traces = [trace_of(runtime, turn) for turn in turns]
    assert [(t.outcome, t.exchange.failure, t.has_invalid, t.run_ms is None) for t in traces] == [
        ("call", "S3001", False, False),
        ("call", "S1002", True, True),
        ("ask", "", False, True),
        ("none", "", False, True),
    ]
    assert Trace.objects.count() == 4


def test_a_result_follows_its_trace_after_confirmation_and_a_long_task(connect):
    runtime, finish = connect(), threading.Event()
    runtime.handler("cancel_order", background=True)(lambda call: finish.wait() and "Cancelled.")
    turn = runtime.route(CANCEL, conversation_id="c")
    turn.run()
    assert trace_of(runtime, turn).succeeded is None
    [running] = runtime.route(said(CANCEL, turn.reply, "yes"), conversation_id="c").run()
    assert trace_of(runtime, turn).succeeded is None
    finish.set()
    assert eventually(lambda: trace_of(runtime, turn).succeeded)
    assert runtime.poll(running.meta["task_id"]).result == "Cancelled."
    trace = Trace.objects.get()
    assert (trace.outcome, trace.exchange.result) == ("confirm", "Cancelled.")


def test_traces_wait_out_an_outage(shop, connect):
    runtime = connect()
    handle(runtime, track_parcel="In the van.")
    for answer in (DOWN, (503, b""), (429, b""), (200, b"<html>")):
        shop.link.cut(answer)
        assert runtime.route(WHERE).run()[0].result == "In the van."
        assert not runtime.flush(0.1)
    shop.link.mend()
    assert runtime.flush(20)
    assert Trace.objects.filter(succeeded=True).count() == 4


def test_traces_are_retried_unasked(shop, connect):
    runtime, faults = connect(), iter([DOWN])
    shop.link.fault = lambda *request: next(faults, None)
    runtime.route(WHERE)
    assert eventually(Trace.objects.exists)


def test_a_console_that_hangs_holds_up_nothing_and_the_queue_stays_bounded(
    shop, connect, monkeypatch, caplog
):
    monkeypatch.setattr("skills_app.runtime.outbox.MOST_ITEMS", 5)
    runtime, reached, go_on = connect(), threading.Event(), threading.Event()
    shop.link.fault = lambda *request: reached.set() or (go_on.wait(30) and None)
    first = runtime.route(WHERE)
    assert reached.wait(30)
    later = [runtime.route(WHERE) for _ in range(20)]
    go_on.set()
    assert runtime.flush(20)
    assert {trace.key for trace in Trace.objects.all()} == {t.id for t in (first, *later[-5:])}
    assert caplog.text.count("being dropped") == 1


@pytest.mark.parametrize("status", [413, 500])
def test_a_trace_that_cannot_be_taken_costs_no_other(shop, connect, caplog, monkeypatch, status):
    monkeypatch.setattr("skills_app.runtime.outbox._TRIES_ON_A_CRASH", 1)
    runtime = connect()
    shop.link.fault = lambda method, path, body: (status, b"") if b"enormous" in body else None
    runtime.complete("never-sent")
    for message in ("one", "enormous", "two"):
        runtime.route(message)
    assert runtime.flush(20)
    assert {trace.exchange.conversation.latest for trace in Trace.objects.all()} == {"one", "two"}
    assert "no trace with this id" in caplog.text


def test_awkward_and_endless_conversations_still_arrive(connect):
    runtime = connect()
    messages = said(*["Hello", "Hi"] * 600, "Half an emoji \ud83d and a \0")
    turn = runtime.record(messages, [("no\0such", {"n": float("inf")})], conversation_id=7)
    turn.run()
    exchange = trace_of(runtime, turn).exchange
    assert len(exchange.conversation.messages) == 1000
    assert exchange.conversation.latest.startswith("Half an emoji \ufffd")


def test_half_an_emoji_arrives_from_every_part_of_a_turn(connect):
    runtime, cut = connect(), "Cut \ud83d"
    handle(runtime, track_parcel={"note": cut, cut: 1})
    result = {"type": "tool_result", "content": [{"type": "text", "text": cut}]}
    messages = [{"role": "user", "content": [part]} for part in (result, {"text": cut})]
    turn = runtime.record(messages, [("track_parcel", {"order": cut})], user_id=cut)
    turn.run()
    exchange = trace_of(runtime, turn).exchange
    assert [each.content for each in exchange.conversation.messages] == ["Cut \ufffd"] * 2
    assert exchange.decision.arguments == {"order": "Cut \ufffd"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system does not fork.")
@pytest.mark.slow
def test_a_forked_worker_follows_and_sends_and_each_process_flushes_at_exit(shop):
    script = """
import os, sys, threading
from skills_app.runtime import Runtime

runtime = Runtime(sys.argv[1], refresh_seconds=0.05)
runtime.record("parent", None)
if os.fork():
    os.wait()
else:
    runtime.record("child", None)
    print(threading.active_count())
"""
    assert python("-c", script, shop.url, SKILL_CONSOLE_KEY=shop.key) == "3\n"
    latest = [trace.exchange.conversation.latest for trace in Trace.objects.all()]
    assert sorted(latest) == ["child", "parent"]
