"""Moves that an edit is not to blame for, because the skills were all but level."""

from collections.abc import Sequence

from skills_app.analysis.evaluation.edit import Edit
from skills_app.analysis.evaluation.likeness import words_of
from skills_app.analysis.evaluation.result import Arm
from skills_app.analysis.evaluation.summary import destination
from skills_app.core.skill import NO_SKILL

# Any edit alters which words are rare, and so moves every skill's score a little.
_LEVEL = 0.02
# How far a few neutral words move the score of a skill that has only a description.
_DILUTED, _STRAY = 0.1, 0.035


def is_near_tie(edit: Edit, a: Arm, b: Arm, tries: Sequence[Sequence[Arm]]) -> bool:
    """`tries` are all the answers of each arm, of which `a` and `b` are the majority."""
    places = destination(a.decision), destination(b.decision)
    if a.skill_right == b.skill_right or a.failed or b.failed or places[0] == places[1]:
        return False
    if not edit.keeps_the_chooser:
        return False
    if edited := edit.touched.intersection(places):
        stands_in = edit.b.way == "tools" and not edit.b.router.model
        return stands_in and all(_says_the_same(edit, name, a, b) for name in edited)
    if edit.b.router.model:
        # A model gives no scores. It is torn if it gives both answers under either catalogue.
        return all(set(places) <= {destination(t.decision) for t in each} for each in tries)
    least = edit.b.router.min_score
    return all(
        abs(_score(arm, places[0], least) - _score(arm, places[1], least)) <= _LEVEL
        for arm in (a, b)
    )


def _says_the_same(edit: Edit, name: str, a: Arm, b: Arm) -> bool:
    """Whether a skill only gained words, which have little to do with this message.

    They shift a stand-in's average, and would not sway the model that it stands in for.
    """
    if name not in edit.reworded:
        return False
    old, new = edit.wordings(name)
    shift = _score(b, name) - _score(a, name)
    only_gained = words_of(old) <= words_of(new) and old.not_for == new.not_for
    return only_gained and -_DILUTED <= shift <= _STRAY


def _score(arm: Arm, place: str, of_no_skill: float = 0) -> float:
    if place == NO_SKILL:
        return of_no_skill
    ranked = (*arm.decision.shortlist, *arm.decision.missed)
    return next((each.score or 0 for each in ranked if each.name == place), 0)
