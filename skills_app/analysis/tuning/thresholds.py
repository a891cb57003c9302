"""Where to draw the lines, from decisions that were made with no line at all."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from skills_app.analysis.evaluation.result import Arm
from skills_app.core.case import Case
from skills_app.core.catalogue import RouterSettings
from skills_app.core.record import Record

T = TypeVar("T")

BANDS = 20
# Only messages that no skill should answer show the harm of a low `min_score`.
NEGATIVES_TO_LOWER = 5
# One case is too little to move a setting for.
_LEAST_GAIN = 2
# Asking which skill was meant is worse than the right skill, and better than a wrong one.
_ASKING_BACK = 0.5


class Sighting(NamedTuple):
    """What one case did with no threshold in the way."""

    case: Case
    passed: bool
    # The best match's score, and whether that skill would be right.
    score: float
    best_is_right: bool
    # None when the model gave none, or chose no skill.
    confidence: float | None

    @classmethod
    def of(cls, case: Case, arm: Arm) -> "Sighting":
        decision, best = arm.decision, arm.decision.shortlist[0]
        is_right = best.name in case.skills and (case.kind != "multi-intent" or arm.passed)
        confidence = decision.confidence if decision.calls else None
        return cls(case, arm.passed, best.score or 0, is_right, confidence)


class Band(Record):
    """Decisions whose value lies in one of `BANDS` equal parts of 0 to 1."""

    right: int = 0
    wrong: int = 0


def bands(values: Iterable[tuple[float, bool]]) -> tuple[Band, ...]:
    counts = [[0, 0] for _ in range(BANDS)]
    for value, is_right in values:
        counts[min(int(round(value * BANDS, 6)), BANDS - 1)][is_right] += 1
    return tuple(Band(right=right, wrong=wrong) for wrong, right in counts)


def is_negative(case: Case) -> bool:
    return not case.skills and not case.ask_back


def best_min_score(seen: Sequence[Sighting], current: float) -> float:
    """For the built-in router: the value that gets the most cases right."""
    may_lower = sum(is_negative(each.case) for each in seen) >= NEGATIVES_TO_LOWER
    values = [step / 100 for step in range(101) if may_lower or step / 100 >= current]

    def merit(each: Sighting, least: float) -> float:
        return each.passed if each.score >= least else is_negative(each.case)

    tied = _best(seen, values, current, merit)
    # The middle of the tie leaves the most room on both sides.
    return tied[len(tied) // 2]


def best_confidence(seen: Sequence[Sighting], current: RouterSettings) -> tuple[float, float]:
    """For a model that says how sure it is: `min_confidence` and `strong_score`."""
    now = current.min_confidence, current.strong_score
    steps = [step / BANDS for step in range(BANDS + 1)]
    # `strong_score` also tells a new request from a reply, which needs it above `min_score`.
    strongs = {now[1], *(step for step in steps if step > current.min_score)}
    pairs = [(least, strong) for least in sorted({now[0], *steps}) for strong in sorted(strongs)]

    def merit(each: Sighting, pair: tuple[float, float]) -> float:
        if each.confidence is None or each.confidence >= pair[0]:
            return each.passed
        if each.score >= pair[1]:
            return each.best_is_right
        return each.case.ask_back or _ASKING_BACK

    tied = _best(seen, pairs, now, merit)
    return min(tied, key=lambda pair: abs(pair[0] - now[0]) + abs(pair[1] - now[1]))


def _best(
    seen: Sequence[Sighting], values: Sequence[T], current: T, merit: Callable[[Sighting, T], float]
) -> list[T]:
    """Those that do best and break no must-pass case. The current one, unless they gain enough."""
    guarded = [each for each in seen if each.case.must_pass and merit(each, current) == 1]
    totals = {
        value: sum(merit(each, value) for each in seen)
        for value in (*values, current)
        if all(merit(each, value) == 1 for each in guarded)
    }
    most = max(totals.values())
    if most - totals[current] < _LEAST_GAIN:
        return [current]
    return [value for value, total in totals.items() if total == most]
