"""Dates of birth. One is told by what it is called, and is then known however it is written."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from skills_app.analysis.masking.kinds import BIRTH, Found
from skills_app.analysis.masking.reading import Reading
from skills_app.core.origins.dates import MONTH, MONTHS

_NAMED = rf"(?<![a-z])(?P<month>{MONTH})(?![a-z])"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY = r"(?P<day>(?:3[01]|[12][0-9]|0?[1-9])(?:st|nd|rd|th)?)"
_YEAR = r"(?P<year>(?:19|20)[0-9]{2})"
_ANY_YEAR = r"(?P<year>(?:19|20)?[0-9]{2})"
# Finding origins reads dates too, but does not say where in one its day and its month are.
_SHAPES = [
    re.compile(rf"(?<![0-9a-z]){shape}(?![0-9])")
    for shape in (
        rf"{_YEAR} ?[-/.年] ?{_MONTH} ?[-/.月] ?{_DAY}",
        rf"{_YEAR}(?P<month>1[0-2]|0[1-9])(?P<day>[0-3][0-9])",
        rf"{_DAY}([-/. ]){_MONTH}\2{_ANY_YEAR}",
        rf"{_MONTH}([-/. ]){_DAY}\2{_ANY_YEAR}",
        rf"{_DAY}(?: of |[-/ ]?){_NAMED}[-/., ]{{0,3}}{_ANY_YEAR}",
        rf"{_NAMED}[-/. ]{{1,2}}(?:the )?{_DAY}(?: of |[-/, ]{{1,2}}){_YEAR}",
    )
]
_LABEL = re.compile(
    r"birth(?!day(?! ?(?:is|was|[:=?\"'])))|born(?<![a-z]born)(?![a-z])"
    r"|d(?<![a-z]d)\.?o\.?b(?![a-z])|出生|生日(?=[是为: ?0-9])|生于"
    r"|geburtsdatum|geboren|naissance|nacimiento|nascimento"
)
_ASKED = r"[^\n]{0,100}[?.。:]\s*\n"
# From the label to its date: a few words, or the end of a question that the date alone answers.
_LEADS_TO = re.compile(rf"[^.。!?;,\n0-9]{{0,24}}|{_ASKED}(?:it's |it is |是)?")
# Further off in the sentence or the answer, a date may be a journey's, unless it is long past.
_IS_NEAR = re.compile(rf"[^.。!?\n]{{0,80}}|{_ASKED}[^\n]{{0,200}}")
_LONG_PAST = re.compile(r"19..|20[01].|[014-9].")
_MOST_IN_AN_ANSWER = 6
_BORN_THEN = re.compile(r"[日号]? ?(?:出生|生的)")
_start = attrgetter("start")


class _Date(NamedTuple):
    start: int
    end: int
    year: str
    # The smaller first, since 04/05 may be either way round.
    day_and_month: tuple[int, ...]
    parts: list[range]

    @property
    def key(self) -> tuple[str, tuple[int, ...]]:
        return self.year[-2:], self.day_and_month


class Births:
    """The dates that any of these texts calls a birth's."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        self._known = {date.key for each in readings for date in _called_so(each.plain)}
        self._years = {year for year, _day_and_month in self._known}

    def find(self, reading: Reading) -> Iterator[Found]:
        """Their days and months. The year stays, since an age can decide what is offered."""
        if any(year in reading.plain for year in self._years):
            for date in _dates(reading.plain, reading.start):
                if date.key in self._known:
                    yield from (Found(BIRTH, part) for part in date.parts)


def _called_so(plain: str) -> Iterator[_Date]:
    labels = list(_LABEL.finditer(plain))
    dates = sorted(_dates(plain, 0), key=_start) if labels else []
    for label in labels:
        end = label.end()
        at = bisect_left(dates, end, key=_start)
        if at and _BORN_THEN.fullmatch(plain, dates[at - 1].end, end):
            yield dates[at - 1]
        for date in dates[at : at + _MOST_IN_AN_ANSWER]:
            lead = _IS_NEAR if _LONG_PAST.fullmatch(date.year) else _LEADS_TO
            if lead.fullmatch(plain, end, date.start):
                yield date


def _dates(plain: str, start: int) -> Iterator[_Date]:
    for match in (each for shape in _SHAPES for each in shape.finditer(plain, start)):
        written = match["month"]
        month = int(written) if written.isdigit() else MONTHS.index(written[:3]) + 1
        both = tuple(sorted((int(match["day"].rstrip("stndrh")), month)))
        parts = [range(*match.span(name)) for name in ("day", "month")]
        yield _Date(*match.span(), match["year"], both, parts)
