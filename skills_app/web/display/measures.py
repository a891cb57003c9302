"""Traffic's figures in words, and the geometry of their charts."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from django.utils.formats import date_format, number_format
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.health import chance_of_difference, interval
from skills_app.queries.health import Figures

RATE_NAMES = {
    "succeeded": (gettext_lazy("Ran without failing"), gettext_lazy("of the calls with a result")),
    "invalid": (gettext_lazy("Invalid details"), gettext_lazy("of the calls")),
    "guessed": (gettext_lazy("Guessed details"), gettext_lazy("of the calls")),
    "asked": (gettext_lazy("Asked back"), gettext_lazy("for a detail, or which skill was meant")),
    "unserved": (gettext_lazy("No skill"), gettext_lazy("of all messages")),
    "reported": (gettext_lazy("Reported"), gettext_lazy("as wrong, by your staff")),
    "completed": (gettext_lazy("Task completed"), gettext_lazy("where the assistant says")),
}

_LEFT, _RIGHT, _TOP, _BOTTOM = 4, 296, 16, 76
_SIGNIFICANT = 0.05


class Point(NamedTuple):
    # As text, since a template would localise each of a thousand numbers.
    x: str
    y: str
    title: str


class Trend(NamedTuple):
    label: str
    meaning: str
    # For the whole period, and for each day. Empty where nothing was recorded.
    overall: str
    daily: list[str]
    points: list[Point]
    highest: str


class Mark(NamedTuple):
    x: int
    label: str


class RateRange(NamedTuple):
    rate: Rate
    # In percent.
    low: int
    high: int


class Pair(NamedTuple):
    label: str
    meaning: str
    sides: list[RateRange]
    verdict: str
    differs: bool


def trends(
    whole: Figures,
    by_day: Mapping[date, Figures],
    days: Sequence[date],
    all_skills: Mapping[date, Figures] | None = None,
) -> list[Trend]:
    """A chart for each measure. `all_skills` is given when the figures are one skill's."""
    series = [whole, *(by_day.get(day, Figures()) for day in days)]
    found = [
        _trend(
            _("Calls"),
            _("messages for which a skill was chosen"),
            "count",
            [f.calls for f in series],
            days,
        ),
        _trend(_("Time to run"), _("on average"), "time", [f.mean_ms for f in series], days),
    ]
    if all_skills is not None:
        totals = [all_skills.get(day, Figures()).turns for day in days]
        values = [
            Rate(count=each.turns, of=total).share
            for each, total in zip(series, [sum(totals), *totals], strict=True)
        ]
        found.insert(1, _trend(_("Share of traffic"), _("of all messages"), "share", values, days))
    return found + [
        _trend(str(label), str(meaning), "share", [f.rates[key].share for f in series], days)
        for key, (label, meaning) in RATE_NAMES.items()
        if key != "unserved" or all_skills is None
    ]


def marks(releases: Mapping[date, int], days: Sequence[date]) -> list[Mark]:
    """Marks the day of each release, with no label where it would run into a later one."""
    found: list[Mark] = []
    labelled = _RIGHT * 2
    for day in sorted(releases.keys() & set(days), reverse=True):
        x = _x(day, days)
        has_room = labelled - x > 22
        labelled = x if has_room else labelled
        found.append(Mark(x, str(releases[day]) if has_room else ""))
    return found


def side_by_side(label: str, meaning: str, live: Rate, trial: Rate) -> Pair:
    differs = chance_of_difference(live, trial) < _SIGNIFICANT
    if not (live.of and trial.of):
        verdict = _("Nothing to compare yet")
    elif differs:
        verdict = (
            _("Higher on trial") if (trial.share or 0) > (live.share or 0) else _("Lower on trial")
        )
    elif live.share == trial.share:
        verdict = _("The same")
    else:
        verdict = _("Could be chance")
    sides = [
        RateRange(rate, *(round(100 * end) for end in interval(rate))) for rate in (live, trial)
    ]
    return Pair(label, meaning, sides, verdict, differs)


def _trend(
    label: str, meaning: str, kind: str, values: Sequence[float | None], days: Sequence[date]
) -> Trend:
    overall, *daily = values
    written = [_write(kind, value) for value in daily]
    highest = max(filter(None, daily), default=0)
    points = [
        Point(
            str(_x(day, days)),
            str(round(_BOTTOM - (_BOTTOM - _TOP) * value / (highest or 1))),
            f"{_day_name(day, get_language())}: {text}",
        )
        for day, value, text in zip(days, daily, written, strict=True)
        if value is not None
    ]
    return Trend(label, meaning, _write(kind, overall), written, points, _write(kind, highest))


@lru_cache(maxsize=512)
def _day_name(day: date, _language: str) -> str:
    """Every chart names every day."""
    return date_format(day, _("M j"))


def _x(day: date, days: Sequence[date]) -> int:
    return _LEFT + (_RIGHT - _LEFT) * (day - days[0]).days // (len(days) - 1)


def _write(kind: str, value: float | None) -> str:
    if value is None:
        return ""
    if kind == "share":
        return f"{value:.{1 if 0 < value < 0.1 or 0.99 < value < 1 else 0}%}"
    digits = number_format(round(value), force_grouping=True)
    return _("%s ms") % digits if kind == "time" else digits
