"""From the results of all cases to a verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction

from skills_app.analysis.evaluation.result import (
    Arm,
    CaseResult,
    Flow,
    Rate,
    Rates,
    Summary,
    Verdict,
)
from skills_app.analysis.evaluation.scoring import is_misuse
from skills_app.core.case import ASK_BACK, Case
from skills_app.core.decision import Decision, Usage
from skills_app.core.skill import NO_SKILL

SIGNIFICANT = 0.05


def destination(decision: Decision) -> str:
    """Where a message went."""
    return ASK_BACK if decision.outcome == "clarify" else decision.skill or NO_SKILL


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p-value: how often a fair coin would split at least this unevenly."""
    moved, ways, tail = fixed + broken, 1, 0
    for k in range(min(fixed, broken) + 1):
        tail += ways
        ways = ways * (moved - k) // (k + 1)
    return min(1.0, float(Fraction(2 * tail, 2**moved)))


def summarise(results: Iterable[CaseResult]) -> Summary:
    counts: Counter[str] = Counter()
    marks: list[Counter[tuple[str, bool]]] = [Counter(), Counter()]
    flows: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    usage = Usage()
    for result in results:
        usage += result.usage
        movement: str = result.movement
        if result.case.probe:
            counts.update(["probes", movement])
            continue
        if result.repeats_example and movement in ("fixed", "still_wrong"):
            movement = "left_out"
        flags = ("unstable", "repeats_example", "details_worse", "live_is_down", "unjudged")
        counts.update(["cases", movement, *(flag for flag in flags if getattr(result, flag))])
        counts["near_ties"] += result.near_tie and movement == "left_out"
        if movement == "error" or result.live_is_down or result.unjudged:
            continue
        path = destination(result.a.decision), destination(result.b.decision)
        if path[0] != path[1]:
            flows[path][movement if movement in ("fixed", "broken") else "other"] += 1
        if not result.repeats_example:
            for each, arm in zip(marks, (result.a, result.b), strict=True):
                each.update(_marks(result.case, arm).items())
    p_value = mcnemar(counts["fixed"], counts["broken"])
    largest = sorted(flows, key=lambda path: (-flows[path].total(), path))
    return Summary(
        verdict=_verdict(counts, p_value),
        p_value=p_value,
        errors=counts["error"],
        a=_rates(marks[0]),
        b=_rates(marks[1]),
        flows=tuple(Flow(source=s, target=t, **flows[s, t]) for s, t in largest),
        usage=usage,
        **{name: count for name, count in counts.items() if name in Summary.model_fields},
    )


def _verdict(counts: Counter[str], p_value: float) -> Verdict:
    if counts["error"]:
        return "invalid"
    if not counts["fixed"] and not counts["broken"]:
        return "unchanged"
    if p_value >= SIGNIFICANT:
        return "unclear"
    return "better" if counts["fixed"] > counts["broken"] else "worse"


def _marks(case: Case, arm: Arm) -> dict[str, bool]:
    """The rates that this case counts towards, and whether it counts for or against."""
    marks = {"hit": arm.passed, "misuse": is_misuse(case, arm.decision)}
    if case.skills:
        shown = {candidate.name for candidate in arm.decision.shortlist}
        enough = all if case.kind == "multi-intent" else any
        marks["shortlisted"] = enough(name in shown for name in case.skills)
    if arm.details_right is not None:
        marks["details"] = arm.details_right
    return marks


def _rates(marks: Counter[tuple[str, bool]]) -> Rates:
    return Rates(
        **{
            name: Rate(count=marks[name, True], of=marks[name, True] + marks[name, False])
            for name in Rates.model_fields
        }
    )
