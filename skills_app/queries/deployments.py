"""Which releases were being served, and when."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

from django.db.models import Q, QuerySet

from skills_app.analysis.assistants import Edition
from skills_app.core.canary import is_in_canary
from skills_app.core.tools import Tool
from skills_app.core.trace import differing
from skills_app.models import Change, Deployment, Release, ReleaseFile, Skill, Version
from skills_app.queries.catalogue import edition_of, releases, snapshot
from skills_app.queries.tallies import day_at

# `applied`: it made no release, so no rollback undoes it. `superseded`: later ones are built on it.
Fate = Literal["applied", "live", "on_trial", "superseded", "rolled_back"]


def deployments() -> QuerySet[Deployment]:
    return Deployment.objects.select_related("actor")


def current_deployment() -> Deployment:
    return deployments().latest("id")


def changes_released_in(release: Release) -> list[int]:
    return list(release.changes.filter(made_release=True).values_list("pk", flat=True))


def released_by_day(since: datetime) -> dict[date, int]:
    """The number of the last release that went live, or on trial, on each day."""
    rows = Deployment.objects.filter(created__gte=since).order_by("id")
    return {day_at(each.created): each.canary_id or each.release_id for each in rows}


def running_canary() -> Deployment | None:
    now = Deployment.objects.first()
    return now if now and now.canary_id else None


def canary_edition() -> Edition:
    return edition_of(releases().filter(number=Deployment.objects.values("canary")[:1]).first())


def canary_version(skill: Skill) -> Version | None:
    return skill.versions.filter(entries__release=Deployment.objects.values("canary")[:1]).first()


def release_for(conversation_id: str) -> Release | None:
    now = Deployment.objects.first()
    if now is None:
        return None
    is_tried = now.canary_id and is_in_canary(conversation_id, now.canary_id, now.share)
    return releases().get(number=now.canary_id if now.canary_id and is_tried else now.release_id)


def served_releases() -> QuerySet[Release]:
    """The live one, and any canary."""
    now = Deployment.objects.values_list("release", "canary").first() or ()
    return releases().filter(number__in=[number for number in now if number])


def served_editions() -> list[Edition]:
    return [edition_of(release) for release in served_releases()]


def is_released(server: str) -> bool:
    """Whether any release sends messages to this model server. An old one may be rolled back to."""
    rosters = Release.objects.values_list("roster", flat=True)
    return any(server in each.router.servers for roster in rosters for each in roster.assistants)


def first_served(release: Release) -> tuple[datetime, Release | None]:
    """When it was first served, and what was live until then, which a rollback may have set."""
    first = Deployment.objects.filter(Q(release=release) | Q(canary=release)).earliest("id")
    before = Deployment.objects.filter(pk__lt=first.pk).values("release")[:1]
    return first.created, releases().filter(number=before).first()


def undone_releases() -> set[int]:
    """The releases whose edits a rollback took out: nothing served now was built on them."""
    built_on: dict[int, int | None] = {}
    live = canary = None
    for release, canary in Deployment.objects.order_by("id").values_list("release", "canary"):
        built_on.setdefault(release, live)
        if canary:
            built_on.setdefault(canary, release)
        live = release
    kept = canary or live
    while kept:
        kept = built_on.pop(kept)
    return set(built_on)


def fate_of(change: Change) -> Fate:
    """What has become of a published change."""
    now = current_deployment()
    if not change.made_release:
        return "applied"
    if change.release_id == now.release_id:
        return "live"
    if change.release_id == now.canary_id:
        return "on_trial"
    return "rolled_back" if change.release_id in undone_releases() else "superseded"


def has_lasting_edits(change: Change) -> bool:
    """Whether it has edited cases or handed a skill over, which no rollback undoes."""
    was_live = Deployment.objects.filter(release=change.release_id).exists()
    return was_live and (
        change.case_edits.exists() or change.label_edits.exclude(owner=None).exists()
    )


class Timeline:
    """Which releases one assistant was being served, at any time."""

    def __init__(self, assistant: str) -> None:
        # Of its snapshot in each release that has it.
        files = ReleaseFile.objects.filter(assistant=assistant)
        self.keys = dict(files.values_list("release", "snapshot"))
        self._rows = list(
            Deployment.objects.order_by("id").values_list("created", "release", "canary")
        )

    def serving(self, time: datetime) -> list[int]:
        """The live release and then any canary. Before the first release, that one."""
        if not self._rows:
            return []
        place = bisect_right(self._rows, time, key=lambda row: row[0])
        return [number for number in self._rows[max(place - 1, 0)][1:] if number in self.keys]

    def matching(self, tools: Sequence[Tool], time: datetime) -> int | None:
        """The one release then being served whose wording these tools have, if they tell."""
        fits = [
            number
            for number in self.serving(time)
            if (catalogue := snapshot(self.keys[number]))
            and any(tool.description and tool.name in catalogue.by_name for tool in tools)
            and not differing(tools, catalogue)
        ]
        return fits[0] if len(fits) == 1 else None
