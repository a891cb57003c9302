"""Putting a change on staging, where staging keys try it before it is published."""

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, lock_for_editing
from skills_app.models import Change, User
from skills_app.queries.staging import change_on_staging, holds_secret


@transaction.atomic
def stage(change: Change, *, actor: User) -> None:
    """Put a change on staging, in place of any other. Repeating the call does nothing."""
    lock_for_editing(change, actor)
    if holds_secret(change):
        sentence = _("This change holds a key or a password. Take it out, then try again.")
        raise Refused("secret", sentence)
    if not change.is_staged:
        if other := change_on_staging():
            _mark(other, False, actor)
        _mark(change, True, actor)


@transaction.atomic
def unstage(change: Change, *, actor: User) -> None:
    lock_for_editing(change, actor)
    if change.is_staged:
        _mark(change, False, actor)


def _mark(change: Change, is_staged: bool, actor: User) -> None:
    change.is_staged = is_staged
    change.save(update_fields=["is_staged"])
    audit(actor, "stage" if is_staged else "unstage", change)
