"""Opening a change, sending it for review, and giving it up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.guards import (
    Refused,
    audit,
    contribute,
    lock_catalogue,
    lock_for_editing,
    require,
)
from skills_app.actions.notifications.recipients import tell_of_review_wanted
from skills_app.models import OPEN, UNDER_WAY, UNUSED, Change, ChangeState, RunState, Skill, User
from skills_app.queries.access import can_propose
from skills_app.queries.proposal import Proposal, Standing


def require_editor(actor: User) -> None:
    require(can_propose(actor), _("Only editors can propose changes. Ask an admin for the role."))


@transaction.atomic
def open_change(title: str, *, actor: User) -> Change:
    """A new change, or the one of this title that the actor opened and never put anything in."""
    require_editor(actor)
    lock_catalogue()
    if change := Change.objects.filter(UNUSED, author=actor, title=title).first():
        return change
    change = Change.objects.create(title=title, author=actor)
    change.contributors.add(actor)
    audit(actor, "open_change", change)
    return change


@transaction.atomic
def propose_once(title: str, fill: Callable[[Change], object], *, actor: User) -> Change:
    """A new change that `fill` edits, unless the actor has the very same one open already."""
    change = open_change(title, actor=actor)
    fill(change)
    others = Change.objects.filter(author=actor, title=title, state__in=OPEN).exclude(pk=change.pk)
    twin = next((each for each in others if Proposal(each).digest == Proposal(change).digest), None)
    transaction.set_rollback(twin is not None)
    return twin or change


def change_for(skill: Skill, *, actor: User) -> Change:
    """The change in which the actor is already working on this skill, or a new one."""
    require_editor(actor)
    begun = actor.changes.filter(state__in=OPEN, drafts__skill=skill).first()
    return begun or open_change(str(skill), actor=actor)


def gathering_change(title: str, *, actor: User) -> Change:
    """The actor's change of this title that nobody has reviewed yet, or a new one.

    Small edits of one kind gather in it, so that a reviewer is asked once for them all.
    """
    begun = Change.objects.filter(author=actor, title=title, state__in=OPEN, reviews=None)
    return begun.first() or open_change(title, actor=actor)


@contextmanager
def altering_open_changes(actor: User) -> Iterator[None]:
    """Make the actor an author of each open change that the enclosed write alters.

    They then cannot be its second person. Use it under the lock.
    """
    changes, before = list(Change.objects.filter(state__in=OPEN).exclude(UNUSED)), Standing()
    digests = [Proposal(change, before).digest for change in changes]
    yield
    after = Standing()
    for change, was in zip(changes, digests, strict=True):
        if Proposal(change, after).digest != was:
            contribute(change, actor)


@transaction.atomic
def ask_for_review(
    change: Change, *, title: str = "", note: str | None = None, actor: User
) -> None:
    """Send a change to its reviewers. A new title or note counts as an edit: they read both."""
    lock_for_editing(change, actor)
    before = {"title": change.title, "note": change.note}
    change.title, change.note = title or change.title, change.note if note is None else note
    proposal = Proposal(change)
    if proposal.is_empty:
        raise Refused("empty", _("Nothing differs from live yet, so there is nothing to review."))
    if before != {"title": change.title, "note": change.note}:
        contribute(change, actor)
    change.state, change.updated = ChangeState.REVIEW, timezone.now()
    change.save()
    after = {"title": change.title, "note": change.note, "skills": _drafted(change)}
    audit(actor, "ask_for_review", change, before=before, after=after)
    tell_of_review_wanted(proposal, actor)


@transaction.atomic
def discard(change: Change, *, actor: User) -> None:
    """Give a change up, and cancel its comparisons. Its drafts stay readable on its page."""
    lock_for_editing(change, actor)
    before = {"state": change.state}
    change.state, change.updated = ChangeState.DISCARDED, timezone.now()
    change.is_staged = False
    change.save()
    change.runs.filter(state__in=UNDER_WAY).update(state=RunState.CANCELLED)
    after = {"state": change.state, "skills": _drafted(change)}
    audit(actor, "discard", change, before=before, after=after)


def _drafted(change: Change) -> list[str]:
    return list(change.drafts.values_list("skill__name", flat=True))
