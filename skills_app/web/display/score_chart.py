"""The geometry of a chart of scores: right decisions above a line, and wrong ones below it."""

from collections.abc import Sequence
from typing import NamedTuple

from skills_app.analysis.tuning.thresholds import BANDS, Band

_LEFT, _STEP, _TOP, _HEIGHT = 10, 19, 50, 150
# Each side keeps room for its label.
_LEAST_SIDE = 24


class Bar(NamedTuple):
    x: int
    # The top of the upper bar, and the two heights.
    y: int
    up: int
    down: int
    low: float
    high: float
    band: Band


class Line(NamedTuple):
    x: int
    y: int
    label: str
    value: float
    is_suggested: bool
    anchor: str


class ScoreChart(NamedTuple):
    title: str
    meaning: str
    axis: int
    bars: list[Bar]
    lines: list[Line]
    ticks: list[tuple[int, float]]
    right: int
    wrong: int


def draw_scores(
    title: str, meaning: str, bands: Sequence[Band], marks: Sequence[tuple[str, float]]
) -> ScoreChart:
    """Both sides share one scale. Of two marks, the second is the suggested value."""
    right, wrong = max(band.right for band in bands), max(band.wrong for band in bands)
    scale = (_HEIGHT - _LEAST_SIDE) / (right + wrong)
    axis = _TOP + _LEAST_SIDE // 2 + round(right * scale)

    def height(count: int) -> int:
        return max(round(count * scale), 2) if count else 0

    bars = [
        Bar(
            _x(at / BANDS) + 1,
            axis - height(band.right),
            height(band.right),
            height(band.wrong),
            at / BANDS,
            (at + 1) / BANDS,
            band,
        )
        for at, band in enumerate(bands)
        if band.right or band.wrong
    ]
    ticks = [(_x(step / 5), step / 5) for step in range(6)]
    totals = sum(band.right for band in bands), sum(band.wrong for band in bands)
    return ScoreChart(title, meaning, axis, bars, _lines(marks), ticks, *totals)


def _lines(marks: Sequence[tuple[str, float]]) -> list[Line]:
    """Labels run inwards, and the upper one passes over the other line, so nothing crosses them."""
    leftwards = any(value > 0.7 for _, value in marks)
    ordered = sorted(enumerate(marks), key=lambda mark: mark[1][1], reverse=leftwards)
    return [
        Line(
            _x(value),
            12 + 15 * row,
            label,
            value,
            is_suggested=bool(at),
            anchor="end" if leftwards and value > 0.3 else "start",
        )
        for row, (at, (label, value)) in enumerate(ordered)
    ]


def _x(value: float) -> int:
    return _LEFT + round(value * BANDS * _STEP)
