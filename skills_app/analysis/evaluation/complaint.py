"""What a report complains of, and whether a test shows it."""

from collections.abc import Collection
from typing import Any

from skills_app.analysis.evaluation.result import Arm
from skills_app.analysis.excerpt import Excerpt
from skills_app.analysis.masking import stand_ins
from skills_app.core.catalogue import Catalogue
from skills_app.core.decision import Decision
from skills_app.core.origins.values import same_value
from skills_app.core.record import Record, digest


class WrongDetails(Record):
    skill: str
    # What each was, as the excerpt has it. None for one that was asked for, or left out.
    values: dict[str, Any]
    # Of the skill's definition and the router settings at the time.
    setup: str

    @classmethod
    def of(
        cls, skill: str, names: Collection[str], kept: Excerpt, catalogue: Catalogue
    ) -> "WrongDetails":
        values = dict.fromkeys(map(stand_ins, names)) | kept.details_named(names)
        return cls(skill=skill, values=values, setup=_setup(skill, catalogue))

    @property
    def names(self) -> str:
        return ", ".join(self.values)

    def are_repeated(self, decision: Decision) -> bool:
        return any(
            same_value(value, decision.arguments.get(name))
            or decision.origins.get(name) == "inferred"
            for name, value in self.values.items()
        )

    def could_be_put_right(self, catalogue: Catalogue) -> bool:
        """A different answer proves nothing until something that the model reads has changed."""
        return _setup(self.skill, catalogue) != self.setup


def shows_fault(arm: Arm, wrong: WrongDetails | None) -> bool | None:
    """Whether a report's case goes wrong in this arm. None if there was no answer."""
    if arm.failed:
        return None
    return not arm.passed or bool(wrong and wrong.are_repeated(arm.decision))


def as_tested_with(earlier: Catalogue, now: Catalogue) -> Catalogue:
    """What a case must fail on for `now` to have fixed it.

    For an assistant that takes the tool list, the model and prompt only describe it to the test.
    Setting them fixes nothing, so the earlier skills are tried with those of `now`.
    """
    return earlier if now.way == "route" else now.replace(skills=earlier.skills)


def is_one_choice(decision: Decision) -> bool:
    """Otherwise a report that names its skill says that this skill alone should have answered."""
    return decision.outcome not in ("error", "clarify") and len(decision.calls) <= 1


def details_of(decision: Decision) -> dict[str, Any]:
    """Those given to the chosen skill, and None for each that the user was asked for."""
    asked = (each.parameter for each in decision.questions if each.skill == decision.skill)
    return dict.fromkeys(asked) | decision.arguments


def _setup(name: str, catalogue: Catalogue) -> str:
    skill = catalogue.by_name.get(name)
    return digest([skill and skill.definition.digest, catalogue.router.digest])
