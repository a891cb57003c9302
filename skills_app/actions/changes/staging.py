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
    if change.is_staged:
        return
    if other := change_on_staging():
        _take_off(other, actor)
    change.is_staged = True
    change.save(update_fields=["is_staged"])
    audit(actor, "stage", change)


@transaction.atomic
def unstage(change: Change, *, actor: User) -> None:
    lock_for_editing(change, actor)
    if change.is_staged:
        _take_off(change, actor)


def _take_off(change: Change, actor: User) -> None:
    change.is_staged = False
    change.save(update_fields=["is_staged"])
    audit(actor, "unstage", change)
