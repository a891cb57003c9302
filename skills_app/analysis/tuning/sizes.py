"""How long the shortlist has to be for the right skill to be on it."""

from collections.abc import Sequence

from skills_app.analysis.evaluation.result import Rate
from skills_app.core.case import Case
from skills_app.core.record import Record
from skills_app.core.routing.shortlist import Ranking

SIZES = (3, 5, 8, 10, 15, 20)
# A longer list costs tokens on every message, so it has to find more than this share.
_TOLERANCE = 0.01
# With fewer cases, a loss of that share would not show.
_ENOUGH_TO_SHORTEN = 100
_LEAST_GAIN = 2


class Reach(Record):
    # 0 shows every skill.
    size: int
    # Of the cases that expect a skill, those where it would be shown.
    shown: Rate


def size_needed(case: Case, ranking: Ranking) -> int | None:
    """The shortest shortlist that shows what the case expects, if the ranking holds it."""
    places = [at for at, each in enumerate(ranking.shortlist, 1) if each.name in case.skills]
    if case.kind == "multi-intent":
        return max(places) if len(places) == len(set(case.skills)) else None
    return min(places, default=None)


def reaches(needed: Sequence[int | None], current: int, skills: int) -> list[Reach]:
    """Shortest first, for the current size and each usual one that differs from the one before."""
    sizes = {size for size, last in zip(SIZES, (0, *SIZES), strict=False) if last < skills}
    return [
        Reach(
            size=size,
            shown=Rate(
                count=sum(n is not None and n <= (size or n) for n in needed), of=len(needed)
            ),
        )
        for size in sorted(sizes | {current}, key=lambda size: (not size, size))
    ]


def best_size(found: Sequence[Reach], current: int) -> int:
    """The shortest that does nearly as well as the longest, if there is evidence for moving."""
    now, longest = next(each for each in found if each.size == current), found[-1].shown
    best = next(e for e in found if e.shown.count >= longest.count - _TOLERANCE * longest.of)
    if found.index(best) < found.index(now):
        return best.size if longest.of >= _ENOUGH_TO_SHORTEN else current
    return best.size if best.shown.count - now.shown.count >= _LEAST_GAIN else current
