import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import asdict
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills_app.runtime import Failure, Result, Runtime
from tests.runtime.shop import SHOP, WHERE, call, eventually, handle


def size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def test_a_result_has_one_shape_and_is_json(runtime):
    handle(
        runtime, track_parcel={"due": date(2030, 1, 2), "fee": Decimal("1.50"), "x": float("nan")}
    )
    turn = runtime.route(WHERE)
    assert asdict(turn.run()[0]) == {
        "result": {"due": "2030-01-02", "fee": "1.50", "x": None},
        "summary": '{"due":"2030-01-02","fee":"1.50","x":null}',
        "meta": {"status": "ok", "trimmed": False, "skill": "track_parcel", "turn_id": turn.id},
    }


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "S1001"),
        ({"order": None}, "S1001"),
        ({"order": "12"}, "S1002"),
        ({"order": 7}, "S1002"),
    ],
)
def test_arguments_are_validated_before_anything_else(runtime, arguments, code):
    calls = handle(runtime, cancel_order="Cancelled.")
    result = call(runtime, "cancel_order", **arguments)
    assert (result.meta["code"], result.meta["parameter"], calls) == (code, "order", [])


def test_a_failure_has_the_owners_wording_or_else_the_users_language(runtime):
    handle(runtime, track_parcel=Failure("S3001", "No row."), opening_hours=Failure("S3001"))
    result = call(runtime, "track_parcel", order="A-1042")
    assert (result.summary, result.meta["detail"]) == ("I can't find that order.", "No row.")
    assert call(runtime, "opening_hours", "几点开门").summary == "没有找到相关信息。"


@pytest.mark.parametrize("error", [KeyError("table users"), SystemExit("table users")])
def test_a_crash_is_a_code_and_its_stack_goes_only_to_the_log(runtime, caplog, error):
    handle(runtime, opening_hours=error)
    result = call(runtime, "opening_hours")
    assert result.meta["code"] == "S2001"
    assert "table users" not in str(result)
    assert "Traceback" in caplog.text


def test_a_skill_with_no_handler_and_a_result_that_holds_itself_both_fail(runtime):
    assert "No handler" in call(runtime, "opening_hours").meta["detail"]
    loop = []
    loop.append(loop)
    handle(runtime, opening_hours=loop)
    assert call(runtime, "opening_hours").meta["code"] == "S2001"


def test_a_hung_handler_times_out_and_cannot_use_up_the_threads(runtime):
    release, started = threading.Event(), []
    runtime.handler("opening_hours", timeout=0.005)(
        lambda call: started.append(1) or release.wait()
    )
    codes = {call(runtime, "opening_hours").meta["code"] for _ in range(40)}
    release.set()
    assert codes == {"S2002"}
    assert len(started) <= 32
    assert eventually(lambda: call(runtime, "opening_hours").meta["status"] == "ok")


def test_control_characters_are_removed_and_ordinary_text_is_not(runtime):
    handle(runtime, leave_note=Result({"a\0": ["\x1b[31mred\u202e\ud800\n👩‍👧 好"]}, "Do\x07ne"))
    result = call(runtime, "leave_note")
    assert (result.result, result.summary) == ({"a": ["red\n👩‍👧 好"]}, "Done")


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("好" * 60, "好" * 60),
        ("好" * 61, "好" * 59 + "…"),
        ([{"store": "Leeds", "at": 9}] * 9, [{"store": "Leeds", "at": 9}] * 2),
        ({"text": "x" * 999, "id": 7}, {"text": "x" * 41 + "…", "id": 7}),
    ],
)
def test_a_result_is_trimmed_to_the_skills_limit(runtime, answer, kept):
    handle(runtime, opening_hours=answer)
    result = call(runtime, "opening_hours")
    assert (result.result, result.meta["trimmed"]) == (kept, kept != answer)
    assert len(result.summary) <= 60


def test_a_skill_with_no_limit_gets_the_default(runtime):
    handle(runtime, leave_note="x" * 9000)
    assert len(call(runtime, "leave_note").result) == 8000


def test_any_result_fits_the_limit(tmp_path):
    runtime, text = (
        Runtime(SHOP, cache=tmp_path, refresh_seconds=None),
        st.text('a"好\n', max_size=80),
    )
    values = st.recursive(
        st.none() | st.integers() | text, lambda v: st.lists(v) | st.dictionaries(text, v)
    )

    @settings(deadline=None, max_examples=60, database=None)
    @given(st.lists(values, max_size=4))
    def fits(answer):
        handle(runtime, opening_hours=answer)
        assert size(call(runtime, "opening_hours").result) <= 60

    fits()


def test_a_secret_is_named_by_its_variable_and_never_comes_back(runtime, monkeypatch, caplog):
    @runtime.handler("leave_note", secrets=["CARRIER_KEY"])
    def leave_note(call):
        address = f"/notes?key={call.secrets['CARRIER_KEY']}"
        if call.arguments:
            raise OSError(address)
        return [address, repr(call)]

    assert "CARRIER_KEY is not set" in call(runtime, "leave_note").meta["detail"]
    monkeypatch.setenv("CARRIER_KEY", "hunter-22")
    results = [call(runtime, "leave_note"), call(runtime, "leave_note", text="Hi")]
    assert results[0].result[0] == "/notes?key=***"
    assert "hunter-22" not in f"{results}{caplog.text}"
    with pytest.raises(ValueError, match="not their values"):
        runtime.handler("leave_note", secrets=["hunter-22"])


def test_a_long_handler_gives_a_task_to_poll_and_holds_up_no_other_call(runtime):
    finish = threading.Event()
    runtime.handler("leave_note", background=True)(lambda call: finish.wait() and "Left.")
    handle(runtime, opening_hours="Nine.")
    long, short = runtime.record("Both", [("leave_note", {}), ("opening_hours", {})]).run()
    task = long.meta["task_id"]
    assert (runtime.poll(task).meta["status"], short.result) == ("running", "Nine.")
    finish.set()
    assert eventually(lambda: runtime.poll(task).result) == "Left."
    assert runtime.poll("unknown").meta["code"] == "S3001"


def test_async_handlers_run_on_the_agents_loop_side_by_side(runtime):
    tenant = ContextVar("tenant")

    async def agent():
        together, loop = asyncio.Barrier(12), asyncio.get_running_loop()

        @runtime.handler("track_parcel")
        async def track(call):
            await together.wait()
            return [asyncio.get_running_loop() is loop, await asyncio.to_thread(tenant.get)]

        async def serve(number):
            tenant.set(number)
            [result] = await (await runtime.aroute(WHERE)).arun()
            return result.result

        return await asyncio.gather(*map(serve, range(12)))

    assert asyncio.run(agent()) == [[True, number] for number in range(12)]


def test_a_plain_handler_leaves_the_agents_loop_free(runtime):
    async def agent():
        entered, go_on, loop = asyncio.Event(), threading.Event(), asyncio.get_running_loop()

        @runtime.handler("opening_hours")
        def hours(call):
            loop.call_soon_threadsafe(entered.set)
            return go_on.wait(20)

        turn = runtime.record("When?", [("opening_hours", {})])
        running = asyncio.create_task(turn.arun())
        await entered.wait()
        running.cancel()
        go_on.set()
        return await turn.arun()

    assert asyncio.run(agent())[0].result is True


def test_an_async_handler_works_from_plain_code_and_is_cancelled_when_late(runtime):
    cancelled = threading.Event()

    @runtime.handler("opening_hours", timeout=0.05)
    async def hours(call):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    assert call(runtime, "opening_hours").meta["code"] == "S2002"
    assert cancelled.wait(20)


def test_threads_share_a_runtime_without_mixing_their_calls(runtime):
    runtime.handler("track_parcel")(lambda call: [call.user_id, call.arguments["order"]])

    def serve(number):
        turn = runtime.route(f"Where is my parcel A-{number}?", user_id=number)
        return turn.run()[0].result

    with ThreadPoolExecutor(8) as pool:
        served = list(pool.map(serve, range(1000, 1040)))
    assert served == [[str(number), f"A-{number}"] for number in range(1000, 1040)]
