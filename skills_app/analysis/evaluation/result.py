"""What comparing two catalogues yields, case by case and in sum."""

from typing import Literal

from skills_app.core.case import Case
from skills_app.core.decision import Decision, Usage
from skills_app.core.record import Record

# Part of every run's fingerprint. Raise it when the same inputs would now score differently.
SCORER = 1

Movement = Literal["fixed", "broken", "still_wrong", "still_right", "error"]
Verdict = Literal["better", "worse", "unclear", "unchanged", "invalid"]


class Arm(Record):
    """One case under one catalogue."""

    decision: Decision
    # The right skill, or rightly none, with no guess that the skill forbids. Never after an error.
    passed: bool
    # Whether the arguments are the expected ones. None when the case or the choice leaves
    # nothing to check.
    details_right: bool | None = None

    @property
    def failed(self) -> bool:
        return self.decision.outcome == "error"


class CaseResult(Record):
    case: Case
    a: Arm
    b: Arm
    # Asked again, the model did not agree with itself. The arms hold the majority.
    unstable: bool = False
    # The message is one of a skill's own examples, in either arm.
    repeats_example: bool = False
    # Live got no answer from a server that the change replaces, and is taken to have been right.
    live_is_down: bool = False
    # For both arms, repeats included.
    usage: Usage = Usage()

    @property
    def movement(self) -> Movement:
        if self.b.failed or (self.a.failed and not self.live_is_down):
            return "error"
        if self.a.passed or self.live_is_down:
            return "still_right" if self.b.passed else "broken"
        return "fixed" if self.b.passed else "still_wrong"

    @property
    def details_worse(self) -> bool:
        return self.a.details_right is True and self.b.details_right is False


class Rate(Record):
    count: int = 0
    of: int = 0

    @property
    def share(self) -> float | None:
        return self.count / self.of if self.of else None


class Rates(Record):
    """One arm's figures, without errors and without cases that repeat an example."""

    # Passed, of all cases.
    hit: Rate = Rate()
    # Chose a skill that it should not have, of all cases.
    misuse: Rate = Rate()
    # The expected skill was shown, of the cases that expect one.
    shortlisted: Rate = Rate()
    # Arguments as expected, of the cases where they were checked.
    details: Rate = Rate()


class Flow(Record):
    """Cases that went to `source` in arm A and to `target` in arm B. `NO_SKILL` is a place too."""

    source: str
    target: str
    fixed: int = 0
    broken: int = 0
    other: int = 0


class Summary(Record):
    verdict: Verdict
    p_value: float
    cases: int = 0
    # A case that repeats an example is never counted as fixed, but it is counted as broken.
    fixed: int = 0
    broken: int = 0
    still_wrong: int = 0
    errors: int = 0
    unstable: int = 0
    repeats_example: int = 0
    details_worse: int = 0
    live_is_down: int = 0
    a: Rates = Rates()
    b: Rates = Rates()
    # Largest first.
    flows: tuple[Flow, ...] = ()
    usage: Usage = Usage()
