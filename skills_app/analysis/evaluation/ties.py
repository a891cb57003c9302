"""Moves that an edit is not to blame for, because the skills were all but level."""

from collections.abc import Sequence

from skills_app.analysis.evaluation.edit import Edit
from skills_app.analysis.evaluation.result import Arm
from skills_app.analysis.evaluation.summary import destination
from skills_app.core.decision import Decision
from skills_app.core.skill import NO_SKILL

# Any edit alters which words are rare, and so moves every skill's score a little.
_LEVEL = 0.02


def is_near_tie(edit: Edit, a: Arm, b: Arm, tries: Sequence[Sequence[Arm]]) -> bool:
    """`tries` are all the answers of each arm, of which `a` and `b` are the majority."""
    places = destination(a.decision), destination(b.decision)
    if a.skill_right == b.skill_right or a.failed or b.failed or places[0] == places[1]:
        return False
    if not edit.keeps_the_chooser or not edit.touched.isdisjoint(places):
        return False
    if edit.b.router.model:
        # A model gives no scores. It is torn if it gives both answers under either catalogue.
        return all(set(places) <= {destination(t.decision) for t in each} for each in tries)
    least = edit.b.router.min_score
    return all(abs(lead(arm.decision, *places, least)) <= _LEVEL for arm in (a, b))


def lead(decision: Decision, one: str, other: str, least: float) -> float:
    """How far one place scored above another. Choosing no skill scores `least`."""
    scores = {each.name: each.score or 0 for each in (*decision.shortlist, *decision.missed)}
    scores[NO_SKILL] = least
    return scores.get(one, 0) - scores.get(other, 0)
