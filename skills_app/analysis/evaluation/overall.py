"""One summary for a comparison of several assistants."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from skills_app.analysis.evaluation.result import CaseResult, Summary
from skills_app.analysis.evaluation.summary import summarise
from skills_app.core.decision import Usage

_LEAST_TELLING_FIRST = ("still_right", "left_out", "still_wrong", "fixed", "broken", "error")


def summarise_all(results: Iterable[tuple[int, CaseResult]], parts: Sequence[Summary]) -> Summary:
    """Takes results in the order of their cases' ids, and each assistant's own summary.

    A case counts once, by its worst result, but one that is fixed for one assistant and broken for
    another counts as both. What is worse for any assistant is worse.
    """
    fixed = 0

    def worst() -> Iterator[CaseResult]:
        nonlocal fixed
        for _case, group in groupby(results, itemgetter(0)):
            own = [result for _pk, result in group]
            fixed += any(each.movement == "fixed" and not each.repeats_example for each in own)
            yield max(own, key=_weight)

    summary = summarise(worst())
    summary = summary.replace(fixed=fixed, usage=sum((each.usage for each in parts), Usage()))
    if summary.errors:
        return summary
    if worse := [each.p_value for each in parts if each.verdict == "worse"]:
        return summary.replace(verdict="worse", p_value=min(worse))
    return summary


def _weight(result: CaseResult) -> tuple[int, bool]:
    return _LEAST_TELLING_FIRST.index(result.movement), not result.repeats_example
