"""Starting and cancelling comparisons. `execute` does the work."""

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, lock_open, require
from skills_app.core.catalogue import Catalogue
from skills_app.core.record import digest
from skills_app.jobs.jobs import queue
from skills_app.models import UNDER_WAY, Change, ChangeState, EvalRun, RunState, Snapshot, User
from skills_app.models.runs import RunPart
from skills_app.queries.access import can_compare
from skills_app.queries.evidence import last_finished_run
from skills_app.queries.proposal import Proposal
from skills_app.queries.run_plan import compared_arms, effects_of


@transaction.atomic
def start_run(change: Change, *, actor: User) -> EvalRun:
    """Queue a comparison with live. If the same one is under way, return that."""
    require_comparer(change, actor)
    lock_open(change)
    proposal = Proposal(change)
    if proposal.is_empty:
        raise Refused("empty", _("Nothing differs from live yet, so there is nothing to compare."))
    if not proposal.case_digests:
        raise Refused("no_cases", _("There are no test messages to compare with. Add some first."))
    return _queue(proposal, actor)


@transaction.atomic
def cancel_run(run: EvalRun, *, actor: User) -> None:
    require_comparer(run.change, actor)
    if EvalRun.objects.filter(pk=run.pk, state__in=UNDER_WAY).update(state=RunState.CANCELLED):
        audit(actor, "cancel_run", run)


def require_comparer(change: Change, actor: User) -> None:
    require(can_compare(actor, change), _("Only its editors and reviewers can compare a change."))


def repeat_stale_runs(actor: User) -> None:
    """Compare the changes in review with the new release. Under the lock, after a publish."""
    for change in Change.objects.filter(state=ChangeState.REVIEW):
        proposal, run = Proposal(change), last_finished_run(change)
        if run and run.fingerprint != proposal.fingerprint and not proposal.moved:
            _queue(proposal, actor)


def store_snapshot(catalogue: Catalogue) -> str:
    key = digest(catalogue.data())
    if not Snapshot.objects.filter(key=key).exists():
        Snapshot.objects.bulk_create(
            [Snapshot(key=key, catalogue=catalogue)], ignore_conflicts=True
        )
    return key


def _queue(proposal: Proposal, actor: User) -> EvalRun:
    under_way = proposal.change.runs.filter(state__in=UNDER_WAY)
    if (run := under_way.first()) and run.fingerprint == proposal.fingerprint:
        return run
    under_way.update(state=RunState.CANCELLED)
    effects = effects_of(proposal)
    run = EvalRun(
        change=proposal.change,
        actor=actor,
        release=proposal.release,
        fingerprint=proposal.fingerprint,
        # At most. The worker that lines the cases up finds out how many apply.
        total=len(proposal.case_digests) * sum(each.is_tested for each in effects.values()),
    )
    queue(run)
    titles = {a.name: a.title for e in (proposal.live, proposal.candidate) for a in e.assistants}
    for name, effect in effects.items():
        a, b = map(store_snapshot, compared_arms(proposal, name))
        RunPart.objects.create(
            run=run, assistant=name, title=titles[name], effect=effect, arm_a_id=a, arm_b_id=b
        )
    audit(actor, "start_run", run, after=run.fingerprint.data())
    return run
