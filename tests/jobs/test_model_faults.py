"""A model server that fails in the middle of a run makes it invalid, and costs nothing twice."""

import pytest

from skills_app.actions.runs.execute import execute_run
from skills_app.models import Endpoint, EvalRun, ModelReply
from tests.jobs.shop import CASES, REQUESTS, assert_whole_run
from tests.support.model_server import delayed, http_error, plain_text

ANSWERED = 40


def hang_up(request):
    raise ConnectionResetError


FAULTS = {
    "server_unreachable": hang_up,
    "server_timeout": lambda request: delayed(plain_text("Too late.")),
    "server_out_of_quota": lambda request: http_error(429, code="insufficient_quota"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_run_that_the_model_fails_is_invalid_and_its_replies_are_kept(
    model, owner, change, cause
):
    Endpoint.objects.update(timeout=2, retries=0, concurrency=20)
    server = model.server
    server.answer = lambda sent: (model if len(model.keys) < ANSWERED else FAULTS[cause])(sent)
    execute_run(owner.post(f"{change}/runs").json()["id"])
    run = EvalRun.objects.get()
    assert run.summary.verdict == "invalid"
    failed = [row.result for row in run.results.filter(movement="error")]
    assert cause in {r.b.decision.error.code for r in failed if r.b.decision.error}
    assert "gate_errors" in owner.blockers(change)
    # It gave up, and did not wait for each case to fail.
    assert len(server.requests) < 2 * len(CASES)

    stored, asked = ModelReply.objects.count(), len(server.requests)
    assert stored > 0
    Endpoint.objects.update(timeout=60)
    server.answer = model
    execute_run(owner.post(f"{change}/runs").json()["id"])
    assert_whole_run()
    assert len(server.requests) - asked == REQUESTS - stored
