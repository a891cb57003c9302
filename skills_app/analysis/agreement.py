"""How often a test chooses what an assistant chose. The record holds counts, and nobody's words."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from datetime import datetime
from itertools import dropwhile

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.analysis.evaluation.comparison import evaluate
from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.replay import unquoted
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, Way
from skills_app.core.conversation import Conversation
from skills_app.core.decision import BUILT_IN, Decision
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import Record
from skills_app.core.routing.confirmation import CONFIRMED
from skills_app.core.routing.router import Router
from skills_app.core.trace import Exchange

MOST_REPLAYED = 200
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

    The library runs that router inside an assistant. It sends scores, and no wording.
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


def is_a_choice(decision: Decision) -> bool:
    """Not a failure, and not a customer's yes to the choice of the turn before."""
    return decision.outcome != "error" and CONFIRMED not in decision.rules


def skills_seen(exchanges: Iterable[Exchange]) -> set[str]:
    """Those that were offered or called."""
    decisions = [each.decision for each in exchanges]
    offered = {skill.name for each in decisions for skill in each.shortlist}
    return offered | {call.skill for each in decisions for call in each.calls}


def catalogue_then(then: Edition, tested: Assistant, seen: set[str]) -> Catalogue:
    """The skills as an earlier release worded them, under the set-up that is being measured.

    Where that release and the set-up differ about having a skill, the traffic settles it.
    """
    was = then.assistant(tested.name) or tested
    skills = tuple(
        skill
        for skill in then.skills
        if (any if skill.name in seen else all)(each.has(skill.name) for each in (was, tested))
    )
    return Catalogue(skills=skills, router=tested.router, assistant=tested.name, way=tested.way)


def replay_choices(
    router: Router, exchanges: Sequence[Exchange], concurrency: int, step: Callable[[], None]
) -> list[tuple[Decision, Decision]]:
    """Each decision of the assistant's, beside the test's."""
    cases = [Case(conversation=_as_a_test(each.conversation)) for each in exchanges]
    pairs = []
    try:
        with closing(evaluate(router, cases, concurrency)) as arms:
            for index, arm in arms:
                pairs.append((exchanges[index].decision, arm.decision))
                step()
    except ProviderError as error:
        raise ProviderError(unquoted(error.finding)) from None
    return pairs


def tally(pairs: Sequence[tuple[Decision, Decision]], measured: datetime) -> Agreement:
    errors = [test.error for _own, test in pairs if test.error]
    choices = [(_skills(own), _skills(test)) for own, test in pairs if not test.error]
    with_a_skill = [own == test for own, test in choices if own]
    return Agreement(
        agreed=sum(own == test for own, test in choices),
        of=len(choices),
        with_a_skill=Rate(count=sum(with_a_skill), of=len(with_a_skill)),
        unanswered=len(errors),
        error=unquoted(errors[0]) if errors else None,
        measured=measured,
    )


def _as_a_test(conversation: Conversation) -> Conversation:
    """Without the prompt that it opens with, which a test takes from its own set-up.

    An answer that was recorded at its end goes too, since it gives the choice away.
    """
    messages = list(dropwhile(lambda each: each.role == "system", conversation.messages))
    while messages and messages[-1].role == "assistant":
        messages.pop()
    return conversation.replace(messages=tuple(messages))


def _skills(decision: Decision) -> set[str]:
    return {call.skill for call in decision.calls}
