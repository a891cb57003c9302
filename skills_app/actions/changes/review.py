"""Comments and verdicts on a change."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, lock_open, require
from skills_app.actions.notifications.recipients import tell_of_comment, tell_of_verdict
from skills_app.analysis.evaluation.gate import find_blockers
from skills_app.i18n import say_check
from skills_app.models import Change, ChangeState, Review, User, Verdict
from skills_app.queries.access import can_comment, can_review
from skills_app.queries.evidence import evidence_for, last_finished_run
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import affected_owners, may_self_approve


def why_cannot_review(proposal: Proposal, user: User) -> str:
    """Why the user cannot give a verdict on this change, or empty if they can."""
    change = proposal.change
    if change.contributors.filter(pk=user.pk).exists() and not may_self_approve():
        return _("You worked on this change, so someone else has to approve it.")
    if not can_review(user, affected_owners(change)):
        return _("Only a reviewer for one of the teams affected can approve this change.")
    return ""


def give_verdict(
    change: Change,
    *,
    verdict: str,
    comment: str,
    digest: str,
    run_id: int | None,
    accepted: Collection[int],
    actor: User,
) -> Review:
    if verdict == Verdict.APPROVE:
        return approve(
            change, digest=digest, run_id=run_id, accepted=accepted, comment=comment, actor=actor
        )
    act = send_back if verdict == Verdict.SEND_BACK else add_comment
    return act(change, comment=comment, actor=actor)


@transaction.atomic
def approve(
    change: Change,
    *,
    digest: str,
    run_id: int | None,
    accepted: Collection[int] = (),
    comment: str = "",
    actor: User,
) -> Review:
    """Approve what the reviewer saw, named by `digest` and `run_id`.

    `accepted` holds the ids of the broken cases that they accept.
    """
    proposal = _lock_for_verdict(change, actor)
    evidence, run = evidence_for(proposal), last_finished_run(change)
    if digest != proposal.digest or (evidence.run and run and run.pk != run_id):
        raise Refused(
            "moved", _("The change or its comparison moved while you were reading. Look again.")
        )
    blockers = [check for check in find_blockers(evidence) if check.stage != "review"]
    if blockers:
        raise Refused("blocked", " ".join(map(say_check, blockers)))
    broken = evidence.run.broken if evidence.run else frozenset()
    if broken - evidence.accepted - set(accepted):
        raise Refused(
            "unaccepted",
            _("To approve, tick each broken test message that you accept. Or ask for changes."),
        )
    if broken - evidence.accepted and not comment.strip():
        raise Refused("no_comment", _("Say in the comment why what breaks is acceptable."))
    return _record(proposal, Verdict.APPROVE, comment, actor, accepted=broken)


@transaction.atomic
def send_back(change: Change, *, comment: str, actor: User) -> Review:
    proposal = _lock_for_verdict(change, actor)
    if not comment.strip():
        raise Refused("no_comment", _("Say what should change, so that the author can act on it."))
    change.state = ChangeState.DRAFT
    change.save()
    return _record(proposal, Verdict.SEND_BACK, comment, actor)


@transaction.atomic
def add_comment(change: Change, *, comment: str, actor: User) -> Review:
    require(can_comment(actor), _("Your account has been deactivated."))
    if not comment.strip():
        raise Refused("no_comment", _("Write the comment first."))
    return _record(Proposal(change), Verdict.COMMENT, comment, actor)


def _lock_for_verdict(change: Change, actor: User) -> Proposal:
    lock_open(change)
    proposal = Proposal(change)
    reason = why_cannot_review(proposal, actor)
    require(not reason, reason)
    if change.state != ChangeState.REVIEW:
        last = change.reviews.filter(verdict=Verdict.SEND_BACK).order_by("id").last()
        sent_back = _("%s has asked for changes, so it is with its author until they ask again.")
        unasked = _("Its author has not asked for a review yet.")
        raise Refused("not_in_review", sent_back % last.author if last else unasked)
    return proposal


def _record(
    proposal: Proposal, verdict: Verdict, comment: str, actor: User, accepted: Collection[int] = ()
) -> Review:
    """The same form sent twice is recorded once."""
    change = proposal.change
    said = {"author": actor, "verdict": verdict, "comment": comment}
    said |= {"change_digest": proposal.digest, "run": last_finished_run(change)}
    last = change.reviews.order_by("id").last()
    # One that sends it back again answers a new request for a review.
    if last and verdict != Verdict.SEND_BACK and all(getattr(last, k) == said[k] for k in said):
        return last
    review = Review.objects.create(change=change, **said)
    review.accepted.set(accepted)
    seen = {
        "comment": comment,
        "digest": review.change_digest,
        "run": review.run_id,
        "skills": [draft.skill.name for draft in proposal.drafts],
        "accepted": sorted(accepted),
    }
    audit(actor, verdict.name.lower(), change, after=seen)
    tell = tell_of_comment if verdict == Verdict.COMMENT else tell_of_verdict
    tell(proposal, review)
    return review
