"""One routed turn, as it is kept. What was not recorded stays empty, and is never filled in."""

from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.masking import mask, mask_value
from skills_app.core.provenance.sources import find_sources
from skills_app.core.record import Record
from skills_app.core.skill import Definition
from skills_app.core.tools import Tool


class Exchange(Record):
    conversation: Conversation
    decision: Decision
    # Those of the offered skills that a runtime sent with their wording.
    tools: tuple[Tool, ...] = ()
    # What running the skill gave.
    result: Any = None
    # A runtime's own account, so its outcome only says whether there was a call.
    from_runtime: bool = False

    @property
    def has_guess(self) -> bool:
        sources = (source for call in self.decision.calls for source in call.sources.values())
        return any(source.origin == "inferred" or source.placeholder for source in sources)


def with_origins(exchange: Exchange, catalogue: Catalogue) -> Exchange:
    """Origins are the console's own finding. A schema that the runtime sent comes first."""
    sent = {tool.name: tool.parameters for tool in exchange.tools if tool.parameters}
    calls = []
    for call in exchange.decision.calls:
        skill = catalogue.by_name.get(call.skill)
        definition = skill.definition if skill else Definition()
        if call.skill in sent:
            definition = definition.replace(parameters=sent[call.skill])
        sources = find_sources(call.arguments, exchange.conversation, definition)
        calls.append(call.replace(sources=sources))
    return exchange.replace(decision=exchange.decision.replace(calls=tuple(calls)))


def masked(exchange: Exchange) -> Exchange:
    """Without personal data. Messages keep their lengths, so every span still fits."""
    conversation, decision = exchange.conversation, exchange.decision
    messages = tuple(each.replace(content=mask(each.content)) for each in conversation.messages)
    calls = tuple(call.replace(arguments=mask_value(call.arguments)) for call in decision.calls)
    error = decision.error and decision.error.replace(args=mask_value(decision.error.args))
    return exchange.replace(
        conversation=conversation.replace(messages=messages),
        decision=decision.replace(
            calls=calls, reason=mask(decision.reason), reply=mask(decision.reply), error=error
        ),
        result=mask_value(exchange.result),
    )
