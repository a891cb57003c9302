"""A shop with many cases, a change that breaks a few, and what comparing them must find."""

from skills_app.models import EvalRun
from tests.support.desk import WHERE
from tests.support.waiting import wait_until

LIMIT = 4
STOLEN = [(f"Any store hours news on delivery {n}?", "opening_hours") for n in range(5)]
CASES = [
    *((f"I want a refund, the money for item {n}", "refund_order") for n in range(94)),
    WHERE,
    *STOLEN,
]
GREEDY = "Tells where a parcel is, with news on its delivery and the store."


# Two arms for each case, and two more tries in each arm for one that flips.
REQUESTS = 2 * len(CASES) + 4 * len(STOLEN)


def assert_whole_run():
    """Waits for the newest run, which must have the result that an undisturbed one has."""
    wait_until(lambda: not EvalRun.objects.first().is_under_way)
    run = EvalRun.objects.first()
    assert (run.state, run.failure) == ("finished", None)
    assert (run.summary.cases, run.summary.errors) == (len(CASES), 0)
    broken = run.results.filter(movement="broken")
    assert {row.result.case.message for row in broken} == {message for message, _ in STOLEN}
    assert not run.pending.exists()
    return run
