"""What every action does: check the actor, take the lock, refuse in words, leave a record."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from skills_app.analysis.audit import recorded_name, recorded_side, searched_text
from skills_app.models import AuditEvent, Change, Console, User
from skills_app.queries.access import can_edit_change, can_report, is_admin
from skills_app.queries.downloads import MOST_DOWNLOADED


class Refused(Exception):
    """The actor may do this kind of thing, but not now or not like this. The text says why."""

    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(sentence)
        self.code = code


def require(allowed: bool, sentence: str) -> None:
    if not allowed:
        raise PermissionDenied(sentence)


def require_admin(actor: User) -> None:
    require(is_admin(actor), _("Only an admin can do this."))


def require_reporter(actor: User) -> None:
    require(
        can_report(actor),
        _("Conversations are for support staff, editors and reviewers. Ask an admin for a role."),
    )


def lock_catalogue() -> Console:
    """Make writes take turns, until the transaction ends. On SQLite they do already."""
    return Console.objects.select_for_update().get()


def lock_open(change: Change) -> None:
    lock_catalogue()
    change.refresh_from_db()
    if not change.is_open:
        raise Refused(
            "closed", _("This change has been published or discarded. Start a new one to go on.")
        )


def require_change_editor(change: Change, actor: User) -> None:
    require(
        can_edit_change(actor, change),
        _("Only its authors and the editors of its skills can edit this change."),
    )


def lock_for_editing(change: Change, actor: User) -> None:
    require_change_editor(change, actor)
    lock_open(change)


def contribute(change: Change, actor: User) -> None:
    """Record the actor as one of the change's authors, who can no longer approve it."""
    change.contributors.add(actor)
    change.updated = timezone.now()
    change.save()


def audit(actor: User, verb: str, target: Model, *, before: Any = None, after: Any = None) -> None:
    """Add an event to the audit record. `verb` needs a row in `i18n.audit`."""
    kind, who = type(target).__name__, actor.name or actor.username
    with translation.override("en"):
        name = recorded_name(kind, target.pk, str(target))
    before, after = recorded_side(kind, before), recorded_side(kind, after)
    AuditEvent.objects.create(
        actor=actor,
        actor_name=who,
        verb=verb,
        target_type=kind,
        target_id=target.pk,
        target_name=name,
        before=before,
        after=after,
        text=searched_text(who, name, after, before),
    )


def check_audit_download(events: QuerySet[AuditEvent]) -> None:
    """Refuse a download past the limit: a file that quietly lacks events would mislead."""
    if events[MOST_DOWNLOADED:].exists():
        sentence = _("A download holds up to %d events, and more match. Choose fewer dates.")
        raise Refused("too_many", sentence % MOST_DOWNLOADED)
