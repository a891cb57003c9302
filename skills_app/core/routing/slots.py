"""What a turn keeps from the one before, while both are about the same request."""

from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import BUILT_IN, Decision
from skills_app.core.finding import Finding
from skills_app.core.origins.sources import find_sources
from skills_app.core.routing.confirmation import declined, doubted, is_doubted
from skills_app.core.routing.parameters import settle_parameters
from skills_app.core.routing.reservations import opens_with_no, says_wrong
from skills_app.core.routing.turns import gives_no_value
from skills_app.core.skill import Definition

_FIXED_SHAPE = {"enum", "const", "pattern", "format"}


def continue_from(
    previous: Decision, decision: Decision, catalogue: Catalogue, conversation: Conversation
) -> Decision:
    """Settles the parameters with the values that the user has given so far. The latest win."""
    if previous.outcome == "confirm" and _adds_nothing(decision, previous):
        is_known = all(call.skill in catalogue.by_name for call in previous.calls)
        if is_known and says_wrong(conversation.latest):
            return doubted(decision.replace(calls=previous.calls), catalogue, conversation)
        if opens_with_no(conversation.latest):
            return declined(decision)
    if not decision.calls or decision.skill != previous.skill:
        return settle_parameters(decision, catalogue, conversation)
    call, *others = decision.calls
    definition = catalogue.by_name[call.skill].definition
    given = dict(call.arguments)
    is_same = given.items() <= previous.arguments.items()
    kept = {n: v for n, v in _slots(previous, definition, conversation).items() if n not in given}
    if decision.router == BUILT_IN and is_same:
        given |= _answer(previous, definition, conversation)
    rules = [*decision.rules, *([Finding.of("rule_slots", names=", ".join(kept))] if kept else [])]
    calls = (call.replace(arguments=kept | given), *others)
    settled = settle_parameters(
        decision.replace(calls=calls, rules=tuple(rules)), catalogue, conversation
    )
    if is_doubted(previous) and settled.outcome in ("call", "confirm"):
        sources = [source for each in settled.calls for source in each.sources.values()]
        is_repeated = any(source.origin == "stated" for source in sources)
        # The value that was called wrong is still in the conversation, and was only found again.
        if settled.pairs == previous.pairs and not is_repeated:
            again = doubted(decision.replace(calls=settled.calls), catalogue, conversation)
            return again.replace(questions=previous.questions)
    return settled


def _adds_nothing(decision: Decision, previous: Decision) -> bool:
    if decision.outcome != "none":
        return False
    is_same = decision.arguments.items() <= previous.arguments.items()
    return decision.skill in (None, previous.skill) and is_same


def _slots(
    previous: Decision, definition: Definition, conversation: Conversation
) -> dict[str, Any]:
    """Traced again, since the latest message may have taken one back."""
    sources = find_sources(previous.arguments, conversation, definition)
    questioned = {question.parameter for question in previous.questions}
    return {
        name: value
        for name, value in previous.arguments.items()
        if sources[name].origin in ("stated", "earlier_turn") and name not in questioned
    }


def _answer(
    previous: Decision, definition: Definition, conversation: Conversation
) -> dict[str, str]:
    """Free text has no shape to find it by, so the reply to a question about it is its value."""
    if not previous.questions or gives_no_value(conversation.latest):
        return {}
    name = previous.questions[0].parameter
    spec = definition.properties.get(name, {})
    is_free_text = spec.get("type") == "string" and not spec.keys() & _FIXED_SHAPE
    return {name: conversation.latest.strip().rstrip(".。")} if is_free_text else {}
