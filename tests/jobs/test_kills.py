"""SIGKILL at the worst moment: nothing acknowledged is lost, and nothing is half made."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from django.apps import apps

from skills_app.models import AuditEvent, EvalRun, ModelReply, Release, Trace
from tests.jobs.shop import CASES, GREEDY, LIMIT, REQUESTS, assert_whole_run
from tests.jobs.stalls import stalled_at
from tests.support.caller import create_key, said
from tests.support.processes import call, kill, leases, let_run_out
from tests.support.waiting import wait_until


def row_counts():
    return {m.__name__: m.objects.count() for m in apps.get_app_config("skills_app").get_models()}


def kill_during(server, model, *request):
    """At the moment when the request writes a row of `model`. It gets no answer."""
    with ThreadPoolExecutor() as pool, stalled_at(model) as is_stalled:
        answer = pool.submit(call, server, *request)
        try:
            wait_until(lambda: is_stalled() or answer.done())
        finally:
            kill(server)
        with pytest.raises(httpx2.TransportError):
            answer.result()


def test_a_run_resumes_without_paying_again_and_the_draft_is_kept(processes, model, owner):
    key, is_stuck = create_key("--scope=manage", "--user=owner"), model.hang_after(100)
    server = processes.serve()
    opened = call(server, key, "POST", "api/v1/changes", {"title": "Reword"})
    change = f"api/v1/changes/{opened.json()['id']}"
    draft = f"{change}/skills/track_parcel"
    assert call(server, key, "PATCH", draft, {"description": GREEDY}).status_code == 200
    assert call(server, key, "POST", f"{change}/runs").status_code == 202
    wait_until(is_stuck)
    kill(server)
    stored = ModelReply.objects.count()
    assert stored == len(model.keys) - LIMIT
    assert EvalRun.objects.get().state == "running"
    model.go_on.set()
    let_run_out(leases())
    server = processes.serve()
    assert_whole_run()
    assert len(model.keys) == REQUESTS + LIMIT
    assert call(server, key, "GET", draft).json()["description"] == GREEDY


def test_a_publish_that_is_cut_off_leaves_nothing_and_can_be_repeated(
    processes, owner, reviewer, change
):
    approved = reviewer.approve(change, comment="Rare.", accepted=owner.compare(change)["broken"])
    assert approved.json()["blockers"] == []
    key, before = create_key("--scope=manage", "--user=owner"), row_counts()
    # The audit record is written after the versions, the release and the deployment.
    kill_during(processes.serve(), AuditEvent, key, "POST", f"api/v1/{change}/publish")
    assert row_counts() == before
    assert owner.post(f"{change}/publish").json()["release"] == 2
    assert GREEDY.encode() in bytes(Release.objects.get(number=2).files.get().yaml)


def test_an_import_that_is_cut_off_leaves_nothing_and_can_be_repeated(processes, desk):
    words = ["import_skills", desk.catalogue(), "--cases", desk.cases(CASES)]
    before = row_counts()
    # The release comes after the skills and the cases.
    with stalled_at(Release) as is_stalled:
        process = processes.start(*words)
        try:
            wait_until(lambda: is_stalled() or process.poll() is not None)
        finally:
            kill(process)
    assert process.returncode == -9
    assert row_counts() == before
    desk.run(*words)
    assert (row_counts()["Release"], row_counts()["EvalCase"]) == (1, len(CASES))


def test_acknowledged_traces_survive_and_a_cut_off_batch_can_be_resent(processes, shop):
    first, second = (
        [{"id": f"{name}-{n}", "messages": said("Where is it?"), "calls": []} for n in range(50)]
        for name in ("first", "second")
    )
    key, server = create_key(), processes.serve()
    assert call(server, key, "POST", "api/v1/traces", first).json()["stored"] == 50
    kill_during(server, Trace, key, "POST", "api/v1/traces", second)
    assert set(Trace.objects.values_list("key", flat=True)) == {each["id"] for each in first}
    server = processes.serve()
    resent = call(server, key, "POST", "api/v1/traces", first + second).json()
    # Killed straight after it has answered.
    kill(server)
    assert (resent["stored"], resent["repeated"], Trace.objects.count()) == (50, 50, 100)
