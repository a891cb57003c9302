"""From a trace that went wrong to a case, and to word that it is fixed."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.cases import CaseExists, require_case_author, store_cases
from skills_app.actions.routers import route_once
from skills_app.actions.rules import Refused, audit, lock_catalogue, require
from skills_app.core.case import ASK_BACK, Case, Kind
from skills_app.core.evaluation.scoring import score
from skills_app.core.masking import stand_in_value, stand_ins
from skills_app.core.skill import NO_SKILL
from skills_app.models import Change, EvalCase, Owner, Release, Report, Skill, Trace, User
from skills_app.models.cases import conversation_key
from skills_app.queries.access import can_report, edits_for, is_admin
from skills_app.queries.catalogue import live_release
from skills_app.queries.evidence import last_finished_run
from skills_app.queries.replay import as_test, case_like


def require_reporter(actor: User) -> None:
    require(
        can_report(actor),
        _("Conversations are for support staff, editors and reviewers. Ask an admin for a role."),
    )


def report_trace(trace: Trace, *, skill: str, comment: str = "", actor: User) -> Report:
    """`skill` should have answered, or `NO_SKILL`. Repeating the call returns the same report."""
    require_reporter(actor)
    report, live = _store_report(trace, skill, comment, actor), live_release()
    # A complaint about an earlier release may have been put right already. Tried outside the
    # lock, since it may ask a model.
    if live and trace.release_number and trace.release_number < live.number:
        case = report.case.case
        if score(case, route_once(live.snapshot_id, case.conversation)).passed:
            report.passes_on.add(live)
    return report


@transaction.atomic
def _store_report(trace: Trace, skill: str, comment: str, actor: User) -> Report:
    lock_catalogue()
    if report := Report.objects.filter(trace=trace).first():
        return report
    row = _case_from(trace, [skill], {}, actor)
    report = Report.objects.create(
        trace=trace, case=row, chosen=trace.skill, comment=stand_ins(comment), author=actor
    )
    report.owners.set(Owner.objects.filter(skills__name__in=[skill, trace.skill]))
    audit(actor, "report", report, after={"trace": trace.pk, "expected": skill})
    return report


@transaction.atomic
def make_test(trace: Trace, *, actor: User) -> EvalCase:
    """Keeps a trace that went right as a case, with the details that the customer gave."""
    require_reporter(actor)
    lock_catalogue()
    decision = trace.exchange.decision
    if decision.outcome in ("error", "clarify"):
        raise Refused(
            "undecided", _("No skill was chosen here. Report it, and say which is right.")
        )
    said = {
        name: value
        for name, value in decision.arguments.items()
        if decision.origins.get(name) not in ("inferred", "default")
    }
    return _case_from(trace, [trace.skill], said, actor)


@transaction.atomic
def label_trace(trace: Trace, places: Sequence[str], *, actor: User) -> EvalCase:
    """`places` are the skills that should answer, or `NO_SKILL` or `ASK_BACK`.

    Repeating the call returns the same case. A second opinion has to relabel that one.
    """
    require_reporter(actor)
    require_case_author(actor)
    if not places or not all(places):
        raise Refused("no_label", _("Choose the skill that should answer."))
    lock_catalogue()
    if row := case_like(trace.exchange.conversation):
        if set(row.case.expected.split("|")) != set(places):
            raise CaseExists(row)
        return row
    return _case_from(trace, places, {}, actor)


@transaction.atomic
def dismiss_report(report: Report, *, reason: str, actor: User) -> None:
    """Its case stays until a change retires it."""
    require(
        can_dismiss(actor, report), _("Only the editors of the skills concerned can close this.")
    )
    if not reason.strip():
        raise Refused("no_reason", _("Say why, so that support can tell the customer."))
    report.dismissal = reason
    report.save()
    audit(actor, "dismiss_report", report, after={"reason": reason})


def can_dismiss(user: User, report: Report) -> bool:
    return is_admin(user) or any(edits_for(user, owner) for owner in report.owners.all())


def note_fixed_reports(change: Change, release: Release) -> None:
    """Under the lock. The gate has just shown that the change's run holds for this release."""
    run = last_finished_run(change)
    passed = run.results.filter(movement__in=("fixed", "still_right")) if run else None
    reports = Report.objects.filter(case__in=passed.values("case")) if passed is not None else ()
    link = Report.passes_on.through
    rows = [link(report_id=report.pk, release_id=release.pk) for report in reports]
    link.objects.bulk_create(rows, ignore_conflicts=True)


def _case_from(
    trace: Trace, places: Sequence[str], params: dict[str, object], actor: User
) -> EvalCase:
    skills = tuple(name for name in dict.fromkeys(places) if name not in (NO_SKILL, ASK_BACK))
    known = Skill.objects.filter(name__in=skills).values_list("name", flat=True)
    if unknown := set(skills) - set(known):
        raise Refused("unknown_skill", _("There is no skill called “%s”.") % min(unknown))
    conversation = trace.exchange.conversation
    if not conversation.latest.strip():
        raise Refused("no_message", _("A test message needs something that the customer says."))
    kind: Kind = "multi-intent" if len(skills) > 1 else "typical" if skills else "negative"
    case = Case(
        conversation=as_test(conversation),
        skills=skills,
        ask_back=ASK_BACK in places,
        params=stand_in_value(params) or None,
        kind="boundary" if ASK_BACK in places else kind,
    )
    twins = EvalCase.objects.filter(retired=False, key=conversation_key(case.conversation))
    if twin := next((row for row in twins if row.case.expected == case.expected), None):
        return twin
    [row] = store_cases([case], actor, trace)
    audit(actor, "add_case", row, after=case.data())
    return row
