"""The geometry of the chart that shows where messages moved."""

from collections.abc import Sequence
from typing import NamedTuple

from skills_app.analysis.evaluation.result import Flow
from skills_app.core.text import has_chinese
from skills_app.web.context import Labels

_MOST_BANDS = 10
_TOP, _ROW = 42, 30
_WIDEST_BAND = 16
_LABEL_WIDTH = 28


class Node(NamedTuple):
    label: str
    y: int


class Band(NamedTuple):
    kind: str
    total: int
    start: int
    end: int
    width: int


class Chart(NamedTuple):
    """Each band has a row of its own on the left, so that no count hides another."""

    sources: list[Node]
    targets: list[Node]
    bands: list[Band]
    height: int
    is_partial: bool


def draw_flows(flows: Sequence[Flow], labels: Labels) -> Chart | None:
    parts = [
        (flow, kind, count)
        for kind in ("broken", "fixed", "other")
        for flow in flows
        if (count := getattr(flow, kind))
    ]
    if not parts:
        return None
    drawn = sorted(parts, key=lambda part: (part[1] == "other", -part[2]))[:_MOST_BANDS]
    targets = list(dict.fromkeys(flow.target for flow, _, _ in drawn))
    drawn.sort(key=lambda part: (targets.index(part[0].target), part[1]))
    rows = [_TOP + _ROW * at for at in range(len(drawn))]
    ends = {}
    for target in targets:
        own = [y for y, (flow, _, _) in zip(rows, drawn, strict=True) if flow.target == target]
        ends[target] = sum(own) // len(own)
    largest = max(6, *(count for _, _, count in drawn))
    return Chart(
        sources=[
            Node(_cut(labels.skill(part[0].source)), y) for y, part in zip(rows, drawn, strict=True)
        ],
        targets=[Node(_cut(labels.skill(name)), y) for name, y in ends.items()],
        bands=[
            Band(kind, count, y, ends[flow.target], max(2, _WIDEST_BAND * count // largest))
            for y, (flow, kind, count) in zip(rows, drawn, strict=True)
        ],
        height=rows[-1] + _ROW // 2,
        is_partial=len(drawn) < len(parts),
    )


def _cut(label: str) -> str:
    room = _LABEL_WIDTH // 2 if has_chinese(label) else _LABEL_WIDTH
    return label if len(label) <= room else f"{label[: room - 1]}…"
