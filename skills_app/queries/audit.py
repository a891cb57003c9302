"""Finding events in the audit record. It only grows, so nothing here counts it."""

from datetime import date
from typing import Any, TypedDict, Unpack

from django.db.models import F, Max, Min, QuerySet

from skills_app.analysis.assistants import Assistant
from skills_app.analysis.differences import assistant_differences, settings_moved
from skills_app.core.catalogue import MAIN, RouterSettings
from skills_app.core.text import fold
from skills_app.models import AuditEvent, Release
from skills_app.queries.catalogue import edition_of
from skills_app.queries.periods import period

_MOST_WORDS = 20


class EventFilters(TypedDict, total=False):
    actor: int | None
    verb: str
    target_type: str
    target_id: str
    since: date | None
    until: date | None
    search: str
    before: int | None


def find_events(**filters: Unpack[EventFilters]) -> QuerySet[AuditEvent]:
    """Newest first. A search finds events that have all its words, and has no syntax."""
    columns = ("actor", "verb", "target_type", "target_id")
    events = AuditEvent.objects.defer("text").filter(
        **{column: value for column in columns if (value := filters.get(column))}
    )
    if days := period("created", filters.get("since"), filters.get("until")):
        # As a range of ids too, which every index can follow in order. Adding 0 keeps the
        # database from walking the whole table by id to find the ends.
        ends = AuditEvent.objects.filter(**days).aggregate(
            first=Min(F("id") + 0), last=Max(F("id") + 0)
        )
        events = events.filter(id__range=(ends["first"] or 0, ends["last"] or 0), **days)
    if before := filters.get("before"):
        events = events.filter(pk__lt=before)
    for word in fold(filters.get("search") or "").split()[:_MOST_WORDS]:
        events = events.filter(text__contains=word)
    return events


def what_moved(old: Release | None, new: Release) -> tuple[dict[str, Any], dict[str, Any]]:
    """An event's before and after: each release, with the versions and settings that differ."""
    editions = edition_of(old), edition_of(new)
    before: dict[str, Any] = {"release": old and old.number}
    after: dict[str, Any] = {"release": new.number}
    was, now = ({skill.name: skill.version for skill in each.skills} for each in editions)
    if moved := sorted(name for name in was | now if was.get(name) != now.get(name)):
        before["versions"] = {name: was[name] for name in moved if name in was}
        after["versions"] = {name: now[name] for name in moved if name in now}
    for name in assistant_differences(*editions):
        held = [each.assistant(name) for each in editions]
        for side, sides in zip((before, after), recorded_settings(name, *held), strict=True):
            side |= {key: side.get(key, {}) | value for key, value in sides.items()}
    return before, after


def recorded_settings(
    name: str, old: Assistant | None, new: Assistant | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """An event's before and after for one assistant. The router settings of `main` stand apart."""
    moved = settings_moved(old, new)

    def side(assistant: Assistant | None, place: int) -> dict[str, Any]:
        values = {key: pair[place] for key, pair in moved.items()} if assistant else {}
        router = {
            k: v for k, v in values.items() if name == MAIN and k in RouterSettings.model_fields
        }
        rest = {key: value for key, value in values.items() if key not in router}
        return ({"router": router} if router else {}) | (
            {"assistants": {name: rest}} if rest else {}
        )

    return side(old, 0), side(new, 1)
