"""What all the pages of a change show: where it is, and what may be done next."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from skills_app.analysis.evaluation.gate import run_checks
from skills_app.models import ChangeState
from skills_app.queries import access
from skills_app.queries.deployments import has_lasting_edits, undone_releases
from skills_app.queries.evidence import evidence_for
from skills_app.queries.inbox import sent_back
from skills_app.queries.proposal import Proposal
from skills_app.web.http import Request


class Step(NamedTuple):
    label: str
    url: str
    is_done: bool
    is_current: bool


def change_context(request: Request, proposal: Proposal, current: str) -> dict[str, Any]:
    change, user = proposal.change, request.user
    evidence = evidence_for(proposal) if change.is_open else None
    checks = run_checks(evidence) if evidence else []
    waiting = {check.stage for check in checks if not check.passed}
    is_published, is_ready = change.state == ChangeState.PUBLISHED, change.is_open and not waiting
    # A first import goes live with no comparison and no review.
    if is_published and not change.reviews.exists():
        waiting = {"compare", "review"}
    if current == "review" and (is_ready or is_published):
        current = "publish"
    steps = [
        Step(
            label,
            reverse(page, args=[change.pk]),
            key not in waiting and (is_published or (change.is_open and key != "publish")),
            key == current,
        )
        for key, label, page in (
            ("edit", _("Edit"), "change"),
            ("compare", _("Compare"), "compare"),
            ("review", _("Review"), "review"),
            ("publish", _("Publish"), "review"),
        )
    ]
    return {
        "change": change,
        "proposal": proposal,
        "evidence": evidence,
        "checks": checks,
        "faults": [check for check in checks if check.stage == "edit" and not check.passed],
        "untested": [
            d.skill for d in proposal.drafts if evidence and str(d.skill) in evidence.untested
        ],
        "is_ready": is_ready,
        "steps": steps,
        "undone": undone_releases() if is_published else (),
        "has_lasting_edits": is_published and has_lasting_edits(change),
        "sent_back": sent_back([change]),
        "can_edit": change.is_open and access.can_edit_change(user, change),
        "can_compare": change.is_open and access.can_compare(user, change),
        "can_publish": change.is_open and access.can_publish(user, change),
    }
