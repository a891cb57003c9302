"""One comparison on several workers, and what happens when one of them or Redis goes away."""

import signal
from datetime import timedelta
from threading import Thread

import pytest
from django.db import connection
from django.utils import timezone

from skills_app.actions.runs.execute import execute_run
from skills_app.models import Console, EvalRun, ModelReply, Trace
from skills_app.models.runs import PendingCase
from skills_app.tasks import sweep
from tests.jobs.shop import CASES, GREEDY, LIMIT, REQUESTS, STOLEN, assert_whole_run
from tests.support.caller import Caller, create_key, said
from tests.support.processes import call, kill, leases, let_run_out
from tests.support.waiting import wait_until


def start_run(server, change):
    key = create_key("--scope=manage", "--user=owner")
    assert call(server, key, "POST", f"api/v1/{change}/runs").status_code == 202


def queue_run(owner, change):
    """The message never reaches Redis, so a worker's sweep has to find the row."""
    owner.post(f"{change}/runs")
    EvalRun.objects.update(lease_ends=timezone.now())


def claims():
    return set(PendingCase.objects.exclude(lease=None).values_list("lease", flat=True))


def test_two_workers_share_a_comparison_under_one_limit(processes, broker, model, change):
    is_stuck = model.hang_after(0)
    server = processes.serve()
    processes.workers("a", "b")
    start_run(server, change)
    wait_until(lambda: is_stuck() and len(claims()) == 2)
    model.go_on.set()
    run = assert_whole_run()
    assert set(model.keys) == {"a", "b"}
    assert model.most_at_once == LIMIT
    assert len(model.keys) == run.summary.usage.model_calls == REQUESTS


@pytest.mark.parametrize("victim", ["leader", "joiner"])
def test_a_killed_workers_cases_pass_to_the_other(processes, broker, model, owner, change, victim):
    is_stuck = model.hang_after(20)
    workers = processes.workers("leader")
    queue_run(owner, change)
    wait_until(is_stuck)
    leaders = leases()
    workers |= processes.workers("joiner")
    wait_until(lambda: len(claims()) == 2)
    kill(workers[victim])
    let_run_out(leaders if victim == "leader" else leases() - leaders)
    model.go_on.set()
    assert_whole_run()
    # Only what was in the air is asked again.
    assert len(model.keys) == REQUESTS + LIMIT * (victim == "leader")


def test_a_worker_that_is_stopped_hands_its_work_back(processes, broker, model, owner, change):
    is_stuck = model.hang_after(20)
    [worker] = processes.workers("a").values()
    queue_run(owner, change)
    wait_until(is_stuck)
    worker.terminate()
    assert worker.wait(60) == 0
    run = EvalRun.objects.get()
    assert run.state == "queued" or run.lease_ends < timezone.now()
    assert not run.pending.filter(lease_ends__gt=timezone.now()).exists()


def test_work_is_accepted_without_redis_and_done_once_it_is_back(processes, broker, model, change):
    is_stuck = model.hang_after(50)
    server = processes.serve()
    processes.workers("a")
    broker.kill()
    start_run(server, change)
    assert EvalRun.objects.get().state == "queued"
    broker.start()
    EvalRun.objects.update(lease_ends=timezone.now())
    wait_until(is_stuck)
    # Lost again, in the middle of the run.
    broker.kill()
    model.go_on.set()
    assert_whole_run()
    assert len(model.keys) == REQUESTS


def test_a_redis_that_never_answers_holds_up_no_action(processes, broker, change):
    server = processes.serve()
    broker.process.send_signal(signal.SIGSTOP)
    start_run(server, change)
    assert EvalRun.objects.get().state == "queued"


def test_a_worker_deletes_expired_conversations_with_no_web_process(processes, broker, shop):
    runtime, now = Caller("send-traces"), timezone.now()
    for name, days in (("old", 9), ("new", 1)):
        time = (now - timedelta(days)).isoformat()
        runtime.post("traces", [{"id": name, "time": time, "messages": said("Hi"), "calls": []}])
    assert Trace.objects.count() == 2
    Console.objects.update(retention_days=7)
    processes.workers("a")
    wait_until(lambda: Trace.objects.count() < 2)
    assert Trace.objects.get().key == "new"


def in_a_thread(run_id):
    def work():
        execute_run(run_id)
        connection.close()

    thread = Thread(target=work, daemon=True)
    thread.start()
    return thread


def test_two_comparisons_share_the_limit(model, owner, change):
    other = owner.propose("track_parcel", description=f"{GREEDY} Gladly.")
    model.dawdle_until(lambda: any("Gladly" in each for each in list(model.answered)))
    runs = [owner.post(f"{each}/runs").json()["id"] for each in (change, other)]
    for thread in [*map(in_a_thread, runs)]:
        thread.join()
    assert [run.state for run in EvalRun.objects.all()] == ["finished"] * 2
    assert model.most_at_once == LIMIT


def test_breaks_show_while_most_cases_wait_and_cancelling_stops_the_rest(model, owner, change):
    model.dawdle_until(lambda: len(model.keys) < 6 * len(STOLEN))
    run = owner.post(f"{change}/runs").json()["id"]
    thread = in_a_thread(run)
    results = EvalRun.objects.get().results
    wait_until(lambda: results.filter(movement="broken").count() == len(STOLEN))
    owner.post(f"runs/{run}/cancel")
    thread.join()
    assert ModelReply.objects.count() == len(model.keys) < 2 * len(CASES)
    sweep()
    assert not EvalRun.objects.get(state="cancelled").pending.exists()
