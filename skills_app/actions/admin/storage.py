"""Telling admins that the disk is filling up, or that conversations could not be kept."""

from django.db import DatabaseError, transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from skills_app.actions.notifications.announce import announce
from skills_app.actions.notifications.audience import admins
from skills_app.actions.notifications.recipients import news
from skills_app.core.finding import Finding
from skills_app.jobs.storage import free_bytes, needed_bytes, unkept
from skills_app.models import Console


def warn_of_little_space() -> None:
    if (free := free_bytes()) < needed_bytes():
        _tell_once_a_day(news("little_space", size=free // 2**20))


def save_unkept() -> None:
    """Adds this process's count to the console's, once the database takes writes again."""
    if count := unkept.take():
        try:
            with transaction.atomic():
                Console.objects.update(traces_not_kept=F("traces_not_kept") + count)
                _tell_once_a_day(news("traces_not_kept"))
        except DatabaseError:
            unkept.add(count)
            raise


def _tell_once_a_day(finding: Finding) -> None:
    if readers := list(admins()):
        once = [finding.code, timezone.localdate().isoformat()]
        announce("", finding, reverse("rules"), to=readers, teams=None, once=once, actor=None)
