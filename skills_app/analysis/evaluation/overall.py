"""One summary for a comparison of several assistants."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from skills_app.analysis.evaluation.result import CaseResult, Summary
from skills_app.analysis.evaluation.summary import summarise
from skills_app.core.decision import Usage

_LEAST_TELLING_FIRST = ("still_right", "still_wrong", "fixed", "broken", "error")


def summarise_all(results: Iterable[tuple[int, CaseResult]]) -> Summary:
    """Takes results in the order of their cases' ids. A case counts once, by its worst result.

    One that is fixed for one assistant and broken for another counts as both.
    """
    usage, fixed = Usage(), 0

    def worst() -> Iterator[CaseResult]:
        nonlocal usage, fixed
        for _case, group in groupby(results, itemgetter(0)):
            own = [result for _pk, result in group]
            usage = sum((each.usage for each in own), usage)
            fixed += any(summarise([each]).fixed for each in own if each.movement == "fixed")
            yield max(own, key=_weight)

    summary = summarise(worst())
    return summary.replace(usage=usage, fixed=fixed)


def _weight(result: CaseResult) -> int:
    return _LEAST_TELLING_FIRST.index(result.movement)
