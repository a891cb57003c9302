"""Counts of real traffic. Playground tries are never among them."""

from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Avg, Count, F, Q, QuerySet
from django.db.models.functions import TruncDate

from skills_app.core.evaluation.result import Rate
from skills_app.core.health import group_messages
from skills_app.core.masking import mask
from skills_app.core.skill import NO_SKILL
from skills_app.models import Trace, TraceSource

_CHOSE = ~Q(skill=NO_SKILL)
# Each rate: what it counts, and among which traces.
_RATES = {
    "succeeded": (Q(succeeded=True), Q(succeeded__isnull=False)),
    "invalid": (Q(has_invalid=True), _CHOSE),
    "guessed": (Q(has_guess=True), _CHOSE),
    "asked": (Q(outcome__in=("ask", "clarify")), None),
    "unserved": (Q(outcome="none"), None),
    "reported": (Q(report__isnull=False), None),
    "completed": (Q(completed=True), Q(completed__isnull=False)),
}
_SUMS: dict[str, Any] = {
    "turns": Count("id"),
    "calls": Count("id", filter=_CHOSE),
    "mean_ms": Avg("run_ms"),
    **{f"{name}_count": Count("id", filter=counted) for name, (counted, _) in _RATES.items()},
    **{f"{name}_of": Count("id", filter=among) for name, (_, among) in _RATES.items()},
}
MOST_GROUPED = 500
_GROUPED_LENGTH = 300
_DRIFTS_READ = 100


class Figures(NamedTuple):
    turns: int = 0
    calls: int = 0
    mean_ms: float | None = None
    rates: dict[str, Rate] = dict.fromkeys(_RATES, Rate())


class Group(NamedTuple):
    total: int
    # A few differently worded ones, masked, each with its trace's id.
    messages: list[tuple[str, int]]


def traffic(since: datetime) -> QuerySet[Trace]:
    return Trace.objects.filter(time__gte=since).exclude(source=TraceSource.PLAYGROUND).order_by()


def figures(traces: QuerySet[Trace]) -> Figures:
    return _figures(traces.aggregate(**_SUMS))


def figures_by_skill(traces: QuerySet[Trace]) -> dict[str, Figures]:
    return _grouped(traces, F("skill"))


def figures_by_day(traces: QuerySet[Trace]) -> dict[date, Figures]:
    return _grouped(traces, TruncDate("time"))


def shares(traces: QuerySet[Trace], names: set[str]) -> dict[str, Rate]:
    """Of all messages, those that went to each of these skills."""
    counts = dict(traces.values_list("skill").annotate(total=Count("id")))
    total = sum(counts.values())
    return {name: Rate(count=counts.get(name, 0), of=total) for name in names}


def unserved_groups(traces: QuerySet[Trace], most: int = 10) -> list[Group]:
    newest = traces.filter(outcome="none").order_by("-time").only("exchange")[:MOST_GROUPED]
    said = [(mask(row.exchange.conversation.latest)[:_GROUPED_LENGTH], row.pk) for row in newest]
    return [
        Group(len(places), list(dict(said[place] for place in places).items())[:3])
        for places in group_messages([text for text, _ in said], most)
    ]


def drifts(traces: QuerySet[Trace]) -> dict[str, tuple[set[str], int]]:
    """By agent, the skills that it lately offered in other words, and its newest such trace."""
    found: dict[str, tuple[set[str], int]] = {}
    newest = traces.filter(has_drift=True).order_by("-time").only("agent", "exchange")
    for row in newest[:_DRIFTS_READ]:
        found.setdefault(row.agent, (set(), row.pk))[0].update(row.exchange.drifted)
    return found


def _grouped(traces: QuerySet[Trace], key: Any) -> dict[Any, Figures]:
    return {row["group"]: _figures(row) for row in traces.values(group=key).annotate(**_SUMS)}


def _figures(row: Any) -> Figures:
    rates = {name: Rate(count=row[f"{name}_count"], of=row[f"{name}_of"]) for name in _RATES}
    return Figures(row["turns"], row["calls"], row["mean_ms"], rates)
