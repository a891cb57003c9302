"""Doing a comparison's work, on a worker. Results are saved as they arrive."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Event, Thread
from time import monotonic
from uuid import uuid4

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from skills_app.actions.routers import concurrency_for, routers_for_cases
from skills_app.actions.runs import LEASE
from skills_app.core.case import Case
from skills_app.core.evaluation.comparison import compare
from skills_app.core.evaluation.result import CaseResult
from skills_app.core.evaluation.summary import destination, summarise
from skills_app.core.finding import Finding, ProviderError
from skills_app.models import EvalResult, EvalRun, RunState
from skills_app.queries.catalogue import snapshot
from skills_app.queries.proposal import Proposal

_SAVE_EVERY_SECONDS = 0.5
logger = logging.getLogger(__name__)


def execute_run(run_id: int) -> None:
    """Safe to call twice: only whoever claims the lease works, and saved results are kept."""
    lease = uuid4()
    queued = EvalRun.objects.filter(pk=run_id, state=RunState.QUEUED)
    if not queued.update(state=RunState.RUNNING, lease=lease, lease_ends=timezone.now() + LEASE):
        return
    # Empty once the run is cancelled or given to another worker, which voids every later write.
    mine = EvalRun.objects.filter(pk=run_id, state=RunState.RUNNING, lease=lease)
    try:
        with _renewing(mine):
            _work(EvalRun.objects.get(pk=run_id), mine)
    except ProviderError as error:
        mine.update(state=RunState.FAILED, failure=error.finding)
    except Exception:
        logger.exception("Run %s failed", run_id)
        mine.update(state=RunState.FAILED, failure=Finding.of("run_crashed"))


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


@contextmanager
def _renewing(mine: QuerySet[EvalRun]) -> Iterator[None]:
    """From a thread of its own, because one slow reply or download can outlast the lease."""
    finished = Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                mine.update(lease_ends=timezone.now() + LEASE)
            except DatabaseError:
                logger.exception("A lease could not be renewed")
            finally:
                connection.close()

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
