"""Counts of real traffic. Playground tries and staging traces are never among them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum, Value
from django.utils import timezone

from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.health import group_messages
from skills_app.analysis.masking.exchanges import masked_latest
from skills_app.core.trace import Exchange
from skills_app.models import Alert, Release, Report, Skill, Trace, TraceSource
from skills_app.models.traces import Tally
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.inbox import open_alerts
from skills_app.queries.tallies import SUMS, day_at, start_of, sums_of

# Each rate: what it counts, and among which traces.
_RATES = {
    "succeeded": ("ran_well", "ran"),
    "invalid": ("invalid", "calls"),
    "guessed": ("guessed", "calls"),
    "asked": ("asked", "turns"),
    "unserved": ("unserved", "turns"),
    "reported": ("reported", "turns"),
    "completed": ("judged_done", "judged"),
}
_REAL = [each for each in TraceSource if each != TraceSource.PLAYGROUND]
MOST_GROUPED = 500
_GROUPED_LENGTH = 300
_SHOWN_OF_A_GROUP = 3
_DRIFTS_READ = 100


class Figures(NamedTuple):
    turns: int = 0
    calls: int = 0
    samples: int = 0
    mean_ms: float | None = None
    rates: dict[str, Rate] = dict.fromkeys(_RATES, Rate())


class Group(NamedTuple):
    total: int
    # A few differently worded ones, masked, each with its trace's id.
    messages: list[tuple[str, int]]


@dataclass(frozen=True)
class Traffic:
    """The traffic of a period. Whole days are read from tallies, and a part day from traces."""

    since: datetime
    last_day: date | None = None
    # Each of these narrows it. Release 0 stands for traces that name none.
    skills: Collection[str] | None = None
    release_number: int | None = None
    snapshot: str | None = None
    assistant: str | None = None

    @property
    def traces(self) -> QuerySet[Trace]:
        """Whichever skills they called."""
        return traffic(self.since).filter(**self._trace_filters())

    def figures(self) -> Figures:
        return self._figures(None).get("", Figures())

    def by_day(self) -> dict[date, Figures]:
        return self._figures("day")

    def by_skill(self) -> dict[str, Figures]:
        return self._figures("skill")

    def turns(self) -> dict[str, int]:
        """The turns that each skill took, most first."""
        turns = ((name, sums["turns"]) for name, sums in self._sums("skill", ["turns"]).items())
        return dict(sorted(turns, key=lambda pair: (-pair[1], pair[0])))

    def shares(self, names: Collection[str]) -> dict[str, Rate]:
        """Of all messages, those that went to each of these skills."""
        turns = self.turns()
        total = self._sums(None, ["turns"])[""]["turns"]
        return {name: Rate(count=turns.get(name, 0), of=total) for name in names}

    def _figures(self, by: str | None) -> dict[Any, Figures]:
        sums = self._sums(by, SUMS)
        for key in self._reported(by):
            sums[key]["reported"] += 1
        return {key: _as_figures(each) for key, each in sums.items()}

    def _reported(self, by: str | None) -> Iterator[Any]:
        """A key for each reported trace, and by skill for each skill that it was reported for.

        Sifted here, since given the filter a database reads traces first.
        """
        columns = ("id", "time", "source", "release_number", "snapshot", "is_staging")
        rows = Report.objects.values_list("assistant", "chosen", *(f"trace__{c}" for c in columns))
        found = set()
        for assistant, skill, pk, time, source, number, snapshot, is_staging in rows.order_by():
            if (
                source in _REAL
                and not is_staging
                and self.assistant in (None, assistant)
                and time >= self.since
                and (day := day_at(time)) <= (self.last_day or date.max)
                and (self.skills is None or skill in self.skills)
                and self.release_number in (None, number or 0)
                and self.snapshot in (None, snapshot or "")
            ):
                found.add((pk, {"day": day, "skill": skill, None: ""}[by]))
        return (key for _pk, key in found)

    def _sums(self, by: str | None, names: Collection[str]) -> dict[Any, Counter[str]]:
        first = day_at(self.since)
        first += timedelta(days=self.since != start_of(first))
        skills = [Tally.ALL] if self.skills is None and by != "skill" else self.skills
        tallies = Tally.objects.filter(day__range=(first, self.last_day or date.max), **self._of)
        if skills is not None:
            tallies = tallies.filter(skill__in=skills)
        rows = list(tallies.values_list(by or Value("")).annotate(*(Sum(n) for n in names)))
        if self.since != start_of(first):
            rows += [
                (getattr(key, by) if by else "", *(each[name] for name in names))
                for key, each in sums_of(self.traces.filter(time__lt=start_of(first))).items()
                if skills is None or key.skill in skills
            ]
        sums: defaultdict[Any, Counter[str]] = defaultdict(Counter)
        for key, *values in rows:
            if values[0] and not (by == "skill" and key == Tally.ALL):
                sums[key].update(dict(zip(names, values, strict=True)))
        return sums

    @property
    def _of(self) -> dict[str, Any]:
        given = {
            "release_number": self.release_number,
            "snapshot": self.snapshot,
            "assistant": self.assistant,
        }
        return {name: value for name, value in given.items() if value is not None}

    def _trace_filters(self) -> dict[str, Any]:
        filters = {name: value or None for name, value in self._of.items()}
        if self.last_day:
            filters["time__lt"] = start_of(self.last_day + timedelta(days=1))
        return filters


def traffic(since: datetime, assistant: str | None = None) -> QuerySet[Trace]:
    """Of one assistant, or of all."""
    real = Trace.objects.filter(time__gte=since, is_staging=False)
    real = real.exclude(source=TraceSource.PLAYGROUND).order_by()
    return real if assistant is None else real.filter(assistant=assistant)


def unserved_groups(traces: QuerySet[Trace], most: int = 10) -> list[Group]:
    newest = traces.filter(outcome="none").order_by("-time").only("exchange")[:MOST_GROUPED]
    said = [(row.exchange, row.pk) for row in newest]
    groups = group_messages([each.conversation.latest[:_GROUPED_LENGTH] for each, _ in said], most)
    return [Group(len(places), _few(said[place] for place in places)) for places in groups]


def _few(said: Iterable[tuple[Exchange, int]]) -> list[tuple[str, int]]:
    """A few differently worded messages, masked. Masking is slow, so it stops at those."""
    shown: dict[str, int] = {}
    for exchange, pk in said:
        shown.setdefault(masked_latest(exchange)[:_GROUPED_LENGTH], pk)
        if len(shown) == _SHOWN_OF_A_GROUP:
            break
    return list(shown.items())


def drifts(assistant: str | None = None) -> dict[str, tuple[set[str], int]]:
    """By agent, the skills that it lately offered in other words, and its newest such trace."""
    found: dict[str, tuple[set[str], int]] = {}
    traces = traffic(timezone.now() - timedelta(days=1), assistant)
    newest = traces.filter(has_drift=True).order_by("-time").only("agent", "exchange")
    for row in newest[:_DRIFTS_READ]:
        found.setdefault(row.agent, (set(), row.pk))[0].update(row.exchange.drifted)
    return found


def last_days(length: int, assistant: str) -> Traffic:
    """The traffic of this many days, ending with today."""
    today = day_at(timezone.now())
    return Traffic(start_of(today - timedelta(length - 1)), today, assistant=assistant)


def never_chosen(turns: Collection[str], assistant: str) -> list[str]:
    """The assistant's live skills that are not among those with turns."""
    return sorted(live_catalogue(assistant).by_name.keys() - set(turns))


def alerts_about(**subject: Skill | Release | str) -> QuerySet[Alert]:
    """The open alerts for an `assistant`, a `skill` or a `release`."""
    return open_alerts().filter(**subject)


def _as_figures(sums: Counter[str]) -> Figures:
    rates = {name: Rate(count=sums[count], of=sums[of]) for name, (count, of) in _RATES.items()}
    mean_ms = max(0, sums["total_ms"] / sums["timed"]) if sums["timed"] else None
    return Figures(sums["turns"], sums["calls"], sums["samples"], mean_ms, rates)
