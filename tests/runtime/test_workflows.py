import threading

import pytest

from skills_app.runtime import Failure
from tests.runtime.shop import PARCEL, call, eventually, handle
from tests.support.caller import Caller, said

LOST = "Give up on lost shipment A-1042"


def workflow(name, *steps, **more):
    steps = [{"skill": step} if isinstance(step, str) else step for step in steps]
    return {"name": name, "steps": steps, **more}


def test_steps_run_in_order_and_a_users_braces_stay_text(runtime):
    calls = handle(runtime, track_parcel=PARCEL, leave_note="Noted.")
    words = r"{{order}} {{track_parcel.paid}} \1"
    result = call(runtime, "chase", f"A-1042 {words}", order="A-1042", words=words)
    assert calls == [
        ("track_parcel", {"order": "A-1042"}),
        ("leave_note", {"text": f"{words} (Swift, 3 days)", "count": 3, "tags": ["A-1042"]}),
    ]
    assert result.result == {"track_parcel": PARCEL, "leave_note": "Noted."}
    assert result.summary == "Noted."


def test_the_step_that_failed_is_named_and_no_later_one_runs(runtime):
    calls = handle(runtime, track_parcel=Failure("S3001"), leave_note="Noted.")
    result = call(runtime, "chase", order="A-1042")
    assert [result.meta[key] for key in ("code", "step", "step_number")] == [
        "S3001",
        "track_parcel",
        1,
    ]
    assert (result.summary, len(calls)) == ("I can't find that order.", 1)


@pytest.mark.parametrize(
    ("arguments", "parcel", "code", "step"),
    [
        ({}, PARCEL, "S1001", "track_parcel"),
        ({"order": "twelve"}, PARCEL, "S1002", "track_parcel"),
        ({"order": "A-1042"}, PARCEL | {"days": "three"}, "S1002", "leave_note"),
        ({"order": "A-1042"}, {"days": 3}, "S2001", "leave_note"),
    ],
)
def test_a_step_is_validated_as_its_own_skill(runtime, arguments, parcel, code, step):
    calls = handle(runtime, track_parcel=parcel, leave_note="Noted.")
    meta = call(runtime, "chase", "Chase twelve or A-1042", **arguments).meta
    assert (meta["code"], meta["step"]) == (code, step)
    assert step not in dict(calls)


def test_each_step_is_confirmed_with_its_real_arguments_and_none_runs_twice(load):
    runtime = load(policy=lambda *_: True)
    calls = handle(runtime, track_parcel=PARCEL, cancel_order="Cancelled.", refund="Paid.")
    spoken, counts = [], []
    for message in (LOST, "yes", "yes"):
        spoken.append(message)
        [result] = runtime.route(said(*spoken), conversation_id="c").run()
        spoken.append(result.summary)
        counts.append(len(calls))
    assert counts == [1, 2, 3]
    assert spoken[3:] == ["Shall I go ahead with “Refund” (amount: 40)?", "yes", "Paid."]


def test_a_sensitive_step_needs_the_policy(runtime):
    calls = handle(runtime, track_parcel=PARCEL, cancel_order="Cancelled.", refund="Paid.")
    turn = runtime.route(LOST)
    [result] = turn.run(confirmed=turn.run()[0].meta["confirmation"])
    assert (result.meta["code"], result.meta["step"]) == ("S4001", "refund")
    assert "refund" not in dict(calls)


def test_a_guess_cannot_reach_a_step_that_forbids_guesses(load, shop_file):
    step = {"skill": "refund", "arguments": {"amount": "{{sum}}"}}
    path = shop_file(workflow("repay", step, parameters={"sum": "integer"}))
    runtime = load(path, policy=lambda *_: True)
    assert call(runtime, "repay", "Repay 40", sum=400).meta["code"] == "S1002"
    assert call(runtime, "repay", "Repay 40", sum=40).meta["status"] == "confirm"


def test_a_later_step_reads_the_untrimmed_result_of_a_nested_workflow(load, shop_file):
    note = {"skill": "leave_note", "arguments": {"text": "{{inner.opening_hours.19}}"}}
    runtime = load(shop_file(workflow("inner", "opening_hours"), workflow("outer", "inner", note)))
    calls = handle(runtime, opening_hours=[f"Store {n}" for n in range(20)], leave_note=None)
    result = call(runtime, "outer")
    assert calls[-1] == ("leave_note", {"text": "Store 19"})
    assert (result.meta["trimmed"], result.summary) == (True, "Done.")


def test_the_cap_on_calls_refuses_a_workflow_before_it_starts(load, shop_file):
    twice = workflow("twice", "opening_hours", "opening_hours")
    runtime = load(
        shop_file(twice, workflow("ping", "pong"), workflow("pong", "ping")), max_calls=3
    )
    calls = handle(runtime, opening_hours="Nine.")
    first, second = runtime.record("Go", [("twice", {}), ("twice", {})]).run()
    assert (first.meta["status"], second.meta["code"], len(calls)) == ("ok", "S4001", 2)
    assert "at most 3 calls" in call(runtime, "ping").meta["detail"]


def test_a_workflow_goes_on_in_the_background_after_a_long_step(runtime):
    finish, calls = threading.Event(), handle(runtime, cancel_order="Cancelled.")
    runtime.handler("track_parcel", background=True)(lambda call: finish.wait() and PARCEL)
    turn = runtime.route(LOST)
    task = turn.run()[0].meta["task_id"]
    finish.set()
    confirmed = eventually(lambda: runtime.poll(task).meta.get("confirmation"))
    assert calls == []
    turn.run(confirmed=confirmed)
    assert len(calls) == 1


@pytest.fixture
def blockers(shop):
    """What stands against publishing a skill with these steps, as the API words it."""
    admin = Caller("manage", user="admin")

    def blockers(skill, *steps):
        change = admin.propose(skill, steps=workflow(skill, *steps)["steps"])
        found = admin.get(change).json()["blockers"]
        return [each["message"] for each in found if each["code"].startswith("lint_")]

    return blockers


def test_publishing_refuses_cycles(blockers):
    [direct] = blockers("opening_hours", "opening_hours")
    assert "opening_hours → opening_hours" in direct
    [indirect] = blockers("leave_note", "opening_hours", "chase")
    assert "leave_note → chase → leave_note" in indirect
    assert blockers("write_poem", "chase", "give_up", "chase") == []


def test_publishing_refuses_placeholders_that_name_nothing(blockers):
    wrong = ["{{nope}}", "{{opening_hours.text}}", "{{leave_note.x}}", "{{}}", "{{refund.}}"]
    tags = [*wrong, "{{topic}}", "{{ refund.id }}", "{single}"]
    note = {"skill": "leave_note", "arguments": {"tags": tags}}
    found = blockers("write_poem", "refund", note, "opening_hours")
    assert len(found) == len(wrong)
    assert all(f"Step 2 uses {each}," in said for each, said in zip(wrong, found, strict=True))


def test_publishing_refuses_a_step_that_is_retired(shop, blockers):
    shop.publish("opening_hours", None)
    [found] = blockers("write_poem", "opening_hours")
    assert "“opening_hours”, which would not be live" in found
