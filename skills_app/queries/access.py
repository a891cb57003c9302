"""Who may do what. Everyone who is signed in may read skills, changes and releases."""

from collections.abc import Collection
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from skills_app.analysis.replay import unquoted
from skills_app.core.finding import Finding
from skills_app.models import CaseEdit, Change, EvalCase, EvalResult, Owner, Report, Role, User

M = TypeVar("M", bound=Model)

# For each table that holds a case's words, the way to whether they came from a conversation.
_FROM_CONVERSATION: dict[type[Model], str] = {
    EvalCase: "from_conversation",
    EvalResult: "case__from_conversation",
    CaseEdit: "target__from_conversation",
}


def is_admin(user: User) -> bool:
    return user.is_active and user.is_superuser


def edits_for(user: User, owner: Owner) -> bool:
    return _holds(user, Role.EDITOR, {owner.pk})


def reviews_for(user: User, owner: Owner) -> bool:
    return _holds(user, Role.REVIEWER, {owner.pk})


def can_propose(user: User) -> bool:
    """An editor may propose a change to any skill, since its Owner still has to approve."""
    return _holds(user, Role.EDITOR)


def can_edit_change(user: User, change: Change) -> bool:
    if change.contributors.filter(pk=user.pk).exists():
        return can_propose(user)
    return _holds(user, Role.EDITOR, _owner_ids(change))


def can_compare(user: User, change: Change) -> bool:
    return can_edit_change(user, change) or _holds(user, Role.REVIEWER)


def can_comment(user: User) -> bool:
    return user.is_active


def can_review(user: User, affected: Collection[Owner]) -> bool:
    """A change to the routing settings alone belongs to no Owner, so any reviewer will do."""
    return _holds(user, Role.REVIEWER, {owner.pk for owner in affected} or None)


def can_publish(user: User, change: Change) -> bool:
    if can_edit_change(user, change) or _holds(user, Role.REVIEWER, _owner_ids(change)):
        return True
    return _holds(user, Role.REVIEWER) and change.reviews.filter(author=user).exists()


def can_roll_back(user: User) -> bool:
    return _holds(user, Role.REVIEWER)


def can_add_cases(user: User) -> bool:
    return _holds(user, Role.EDITOR) or _holds(user, Role.REVIEWER)


def can_report(user: User) -> bool:
    """And so read traces. They hold what customers said, so an account with no role sees none."""
    return user.is_active and (user.is_support or can_add_cases(user))


def readable(user: User, rows: QuerySet[M]) -> QuerySet[M]:
    """Of cases, their results, their edits or reports, those that the user may read.

    What came from a conversation is only for those who may read conversations.
    """
    if can_report(user):
        return rows
    if rows.model is Report:
        return rows.none()
    return rows.filter(**{_FROM_CONVERSATION[rows.model]: False})


def one_readable(user: User, rows: QuerySet[M]) -> M:
    """The only row, or else 404 or 403."""
    row = get_object_or_404(rows)
    if withheld(user, rows):
        raise PermissionDenied(
            _("This test message is from a conversation. To read it, ask an admin for a role.")
        )
    return row


def readable_failure(user: User, failure: Finding | None) -> Finding | None:
    """A model server's complaint may quote a case that came from a conversation."""
    return failure if failure is None or can_report(user) else unquoted(failure)


def withheld(user: User, rows: QuerySet[M]) -> int:
    """How many of these the user may not read."""
    return 0 if can_report(user) else rows.count() - readable(user, rows).count()


def can_dismiss(user: User, report: Report) -> bool:
    return is_admin(user) or any(edits_for(user, owner) for owner in report.owners.all())


def can_reveal(user: User) -> bool:
    return user.is_active and (user.may_reveal or user.is_superuser)


def _holds(user: User, role: Role, owner_ids: Collection[int] | None = None) -> bool:
    """Whether the user has the role in one of these Owners, or with None in any. Admins do."""
    return user.is_active and (
        user.is_superuser
        or any(held == role and (owner_ids is None or pk in owner_ids) for pk, held in user.roles)
    )


def _owner_ids(change: Change) -> set[int]:
    return set(change.drafts.values_list("skill__owner", flat=True))
