"""How often a test chooses what an assistant chose. The record holds counts, and nobody's words."""

from collections.abc import Sequence
from datetime import datetime

from skills_app.analysis.evaluation.result import Rate
from skills_app.core.catalogue import Way
from skills_app.core.decision import BUILT_IN
from skills_app.core.finding import Finding
from skills_app.core.record import Record
from skills_app.core.trace import Exchange

# The sources of traces that the console itself decided.
_CONSOLES = ("route", "playground")


class Agreement(Record):
    # Of the decisions that were replayed and answered, those where the test chose the same.
    agreed: int = 0
    of: int = 0
    # The same among those where the assistant used a skill, which small talk cannot flatter.
    with_a_skill: Rate = Rate()
    # Those that the test's model did not answer, and why not for the first.
    unanswered: int = 0
    error: Finding | None = None
    measured: datetime

    @property
    def share(self) -> float:
        return self.agreed / self.of if self.of else 0.0


def chose_for_itself(exchange: Exchange, source: str) -> bool:
    """Whether the assistant's own model made this decision, and not the console's router.

    The library runs that router inside an assistant. It sends scores, and never the skills' wording.
    """
    decision = exchange.decision
    if source in _CONSOLES or not exchange.from_runtime or decision.router == BUILT_IN:
        return False
    return bool(exchange.tools) or not any(each.score is not None for each in decision.shortlist)


def way_shown(own: Sequence[bool]) -> Way | None:
    """The way of most decisions, given `chose_for_itself` for each. None if they do not tell."""
    if 2 * sum(own) == len(own):
        return None
    return "tools" if 2 * sum(own) > len(own) else "route"
