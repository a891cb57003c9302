"""Revealing personal data, and getting rid of it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.rules import Refused, audit, require, require_admin
from skills_app.core.record import digest
from skills_app.models import ApiKey, Console, RecentSpan, Trace, Upload, User
from skills_app.queries.access import can_reveal
from skills_app.queries.people import command_line

_UPLOADS_KEPT = timedelta(days=1)
# Deleted this many at a time, so that other writers get their turn.
_STEP = 500


def note_reveal(trace: Trace, *, actor: User) -> None:
    require(can_reveal(actor), _("Ask an admin for permission to reveal personal data."))
    audit(actor, "reveal", trace)


def note_reveal_to_key(key: ApiKey, traces: list[Trace]) -> None:
    audit(key.user or command_line(), "reveal", key, after={"traces": [each.pk for each in traces]})


def erase_user(user_id: str, *, actor: User) -> int:
    """Cases that were made from these traces stay, since they hold only stand-ins."""
    require_admin(actor)
    if not user_id:
        raise Refused("no_user", _("Say whose conversations to erase."))
    with transaction.atomic():
        theirs = Trace.objects.filter(user_id=user_id)
        # A runtime may name the user on only some turns of a conversation.
        conversations = set(
            theirs.exclude(conversation_id="").values_list("conversation_id", flat=True)
        )
        unnamed = Trace.objects.filter(user_id="", conversation_id__in=conversations)
        count = _delete(unnamed) + _delete(theirs)
        audit(
            actor,
            "erase_user",
            Console.objects.get(),
            after={"user": digest(user_id), "traces": count},
        )
    return count


def drop_expired() -> None:
    now = timezone.now()
    Upload.objects.filter(created__lt=now - _UPLOADS_KEPT).only("pk").delete()
    RecentSpan.objects.filter(received__lt=now - RecentSpan.KEPT).delete()
    if days := Console.objects.get().retention_days:
        _delete(Trace.objects.filter(time__lt=now - timedelta(days)))


def _delete(traces: QuerySet[Trace]) -> int:
    count = 0
    while ids := list(traces.values_list("pk", flat=True)[:_STEP]):
        count += Trace.objects.filter(pk__in=ids).only("pk").delete()[1].get(Trace._meta.label, 0)
    return count
