"""Doing a comparison's work, on a worker. Results are saved as they arrive."""

from contextlib import closing
from time import monotonic

from django.db import transaction
from django.db.models import F, QuerySet

from skills_app.actions.jobs import work_on
from skills_app.actions.routers import concurrency_for, routers_for_cases
from skills_app.core.case import Case
from skills_app.core.evaluation.comparison import compare
from skills_app.core.evaluation.result import CaseResult
from skills_app.core.evaluation.summary import destination, summarise
from skills_app.core.finding import Finding
from skills_app.models import EvalResult, EvalRun, RunState
from skills_app.queries.catalogue import snapshot
from skills_app.queries.proposal import Proposal

_SAVE_EVERY_SECONDS = 0.5


def execute_run(run_id: int) -> None:
    """Safe to call twice: only whoever claims the lease works, and saved results are kept."""
    work_on(EvalRun, run_id, _work)


def _work(run: EvalRun, mine: QuerySet[EvalRun]) -> None:
    cases = _cases_left(run, mine)
    if cases is None:
        return
    arms, ids = (snapshot(run.arm_a_id), snapshot(run.arm_b_id)), list(cases)
    a, b = routers_for_cases(*arms)
    batch, saved_at = [], monotonic()
    with closing(compare(a, b, list(cases.values()), concurrency_for(*arms))) as results:
        for index, result in results:
            batch.append(_row(run, ids[index], result))
            if monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                if not _save(batch, mine):
                    return
                batch, saved_at = [], monotonic()
    if _save(batch, mine):
        summary = summarise(run.results.values_list("result", flat=True).iterator())
        mine.update(state=RunState.FINISHED, summary=summary)


def _cases_left(run: EvalRun, mine: QuerySet[EvalRun]) -> dict[int, Case] | None:
    """None if the run went stale while it waited, since its results could prove nothing."""
    proposal = Proposal(run.change)
    cases = proposal.cases()
    if causes := proposal.fingerprint.moved_since(run.fingerprint):
        mine.update(state=RunState.CANCELLED, failure=causes[0])
        return None
    # Read apart from the fingerprint, so a case may have been edited between the two.
    if {pk: case.digest for pk, case in cases.items()} != proposal.case_digests:
        mine.update(state=RunState.CANCELLED, failure=Finding.of("stale_cases"))
        return None
    done = set(run.results.values_list("case", flat=True))
    return {pk: case for pk, case in cases.items() if pk not in done}


@transaction.atomic
def _save(batch: list[EvalResult], mine: QuerySet[EvalRun]) -> bool:
    if not mine.update(done=F("done") + len(batch)):
        return False
    EvalResult.objects.bulk_create(batch)
    return True


def _row(run: EvalRun, case_id: int, result: CaseResult) -> EvalResult:
    return EvalResult(
        run=run,
        case_id=case_id,
        result=result,
        movement=result.movement,
        must_pass=result.case.must_pass,
        unstable=result.unstable,
        repeats_example=result.repeats_example,
        details_worse=result.details_worse,
        skill_a=destination(result.a.decision),
        skill_b=destination(result.b.decision),
    )
