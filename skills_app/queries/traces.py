"""Finding traces, and what became of reports."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import TypedDict, Unpack

from django.db.models import Q, QuerySet

from skills_app.models import Release, Report, Trace, TraceSource
from skills_app.queries.ids import sent_id
from skills_app.queries.periods import period
from skills_app.queries.search import search_traces


class TraceFilters(TypedDict, total=False):
    id: str
    search: str
    skill: str
    outcome: str
    guessed: bool
    reported: bool
    release: int | None
    user_id: str
    conversation_id: str
    since: date | None
    until: date | None
    playground: bool


def find_traces(**filters: Unpack[TraceFilters]) -> QuerySet[Trace]:
    """Newest first. A search finds traces that have all its words, and has no syntax."""
    traces = Trace.objects.defer("text")
    tries = Q(source=TraceSource.PLAYGROUND)
    traces = traces.filter(tries if filters.get("playground") else ~tries)
    columns = {
        "skill": filters.get("skill"),
        "outcome": filters.get("outcome"),
        "has_guess": filters.get("guessed"),
        "release_number": filters.get("release"),
        "user_id": sent_id("user_id", filters.get("user_id", "")),
        "conversation_id": sent_id("conversation_id", filters.get("conversation_id", "")),
        "key": sent_id("key", filters.get("id", "")),
    }
    traces = traces.filter(**{column: value for column, value in columns.items() if value})
    if filters.get("reported"):
        traces = traces.filter(pk__in=Report.objects.values("trace"))
    traces = traces.filter(**period("time", filters.get("since"), filters.get("until")))
    if search := filters.get("search", "").strip():
        traces = search_traces(traces, search)
    return traces


def other_turns(trace: Trace) -> QuerySet[Trace]:
    """Its whole conversation, oldest first."""
    turns = Trace.objects.filter(conversation_id=trace.conversation_id, change=trace.change)
    return turns.defer("text").order_by("time", "id") if trace.conversation_id else turns.none()


def open_reports(live: Release | None) -> QuerySet[Report]:
    reports = Report.objects.filter(dismissal="", case__retired=False)
    return (reports.exclude(passes_on=live) if live else reports).select_related("case", "author")


def fixed_in(report: Report, live: Release | None) -> int | None:
    """The release since which its case has passed. A rollback can make it None again."""
    return with_fixes([report], live)[0][1]


def with_fixes(reports: Iterable[Report], live: Release | None) -> list[tuple[Report, int | None]]:
    """Each with its `fixed_in`."""
    reports, passing = list(reports), defaultdict(set)
    links = Report.passes_on.through.objects.filter(report__in=reports)
    for report_id, number in links.values_list("report", "release"):
        passing[report_id].add(number)
    return [(report, _passing_since(passing[report.pk], live)) for report in reports]


def _passing_since(passing: set[int], live: Release | None) -> int | None:
    if live is None or live.number not in passing:
        return None
    number = live.number
    while number - 1 in passing:
        number -= 1
    return number
