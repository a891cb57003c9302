"""Dealing a run's cases out among workers, and taking their results in.

Every write locks the run's row first, so workers never wait for each other in a circle.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime
from uuid import uuid4

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from skills_app.core.case import Case
from skills_app.jobs.broker import send
from skills_app.jobs.leases import LEASE
from skills_app.models import UNDER_WAY, EvalResult, EvalRun, RunState
from skills_app.models.runs import PendingCase

_CLAIMED_AT_ONCE = 64


@transaction.atomic
def line_up(run: EvalRun, cases: Mapping[str, Mapping[int, Case]]) -> None:
    """Queue each assistant's cases in the order given, without those that have a result."""
    if _lock(run) and not run.pending.exists():
        done = set(run.results.values_list("assistant", "case"))
        PendingCase.objects.bulk_create(
            (
                PendingCase(run=run, assistant=assistant, case_id=pk, content=case)
                for assistant, own in cases.items()
                for pk, case in own.items()
                if (assistant, pk) not in done
            ),
            batch_size=500,
        )
        total = sum(not case.probe for own in cases.values() for case in own.values())
        EvalRun.objects.filter(pk=run.pk).update(total=total)


def unclaimed(run: EvalRun) -> QuerySet[PendingCase]:
    return run.pending.filter(Q(lease=None) | Q(lease_ends__lt=timezone.now()))


def invite_workers() -> None:
    """Invite idle workers to help with each run that has cases left.

    The sweep repeats it, because a message may reach a worker that has already joined.
    """
    for run in EvalRun.objects.filter(state=RunState.RUNNING).only("pk"):
        if unclaimed(run).exists():
            send("join_comparison", run.pk)


def drop_abandoned_cases() -> None:
    """Delete the cases that a cancelled or failed run left in line."""
    abandoned = PendingCase.objects.exclude(run__state__in=UNDER_WAY)
    if abandoned.exists():
        abandoned.delete()


class Claim:
    """The cases of a run that one worker has claimed, all for one assistant."""

    def __init__(self, run: EvalRun, assistant: str) -> None:
        self._run, self._assistant, self._lease = run, assistant, uuid4()
        self._mine = run.pending.filter(lease=self._lease)
        # The id of each case that `cases` has given, in order.
        self.case_ids: list[int] = []

    def cases(self) -> Iterator[Case]:
        """Yield cases, claiming them as needed. If the first claim leaves some, ask for help."""
        while claimed := self._take_more():
            if not self.case_ids and unclaimed(self._run).exists():
                send("join_comparison", self._run.pk)
            for row in claimed:
                self.case_ids.append(row.case_id)
                yield row.content

    @transaction.atomic
    def save(self, results: list[EvalResult]) -> bool:
        """Store the results of cases that this worker still holds. False once the run is over."""
        if not _lock(self._run):
            return False
        rows = self._mine.filter(case__in=[each.case_id for each in results])
        held = set(rows.values_list("case", flat=True))
        rows.delete()
        saved = EvalResult.objects.bulk_create(each for each in results if each.case_id in held)
        done = sum(not each.result.case.probe for each in saved)
        EvalRun.objects.filter(pk=self._run.pk).update(done=F("done") + done)
        return True

    @transaction.atomic
    def extend(self, until: datetime) -> None:
        if _lock(self._run):
            self._mine.update(lease_ends=until)

    @transaction.atomic
    def _take_more(self) -> list[PendingCase]:
        if not _lock(self._run):
            return []
        # Its own may have run out while the machine slept, and are still being worked on.
        free = unclaimed(self._run).filter(assistant=self._assistant).exclude(lease=self._lease)
        rows = list(free.order_by("pk")[:_CLAIMED_AT_ONCE])
        claimed = PendingCase.objects.filter(pk__in=[row.pk for row in rows])
        claimed.update(lease=self._lease, lease_ends=timezone.now() + LEASE)
        return rows


def _lock(run: EvalRun) -> bool:
    """Lock the run's row, and say whether it is still under way."""
    under_way = EvalRun.objects.filter(pk=run.pk, state__in=UNDER_WAY)
    return bool(under_way.select_for_update().values_list("pk"))
