"""One routed turn, as it is kept. What was not recorded stays empty, and is never filled in."""

from collections.abc import Sequence
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.origins.sources import find_sources
from skills_app.core.record import Record
from skills_app.core.schema import find_misfits
from skills_app.core.skill import Definition
from skills_app.core.tools import Tool, is_worded_as


class Exchange(Record):
    conversation: Conversation
    decision: Decision
    # Those of the offered skills that a runtime sent with their wording.
    tools: tuple[Tool, ...] = ()
    # What running the skill gave.
    result: Any = None
    # A code such as S2001, or the runtime's own words. Empty unless running it failed.
    failure: str = ""
    run_ms: float | None = None
    # Whether the customer got what they came for, as the runtime judges it.
    completed: bool | None = None
    # Parameters of a runtime's call that break the schema.
    misfits: tuple[str, ...] = ()
    # Skills that a runtime offered in other words than any release that was being served.
    drifted: tuple[str, ...] = ()
    # A runtime's own account, with none of the console's rules behind it.
    from_runtime: bool = False

    @property
    def has_guess(self) -> bool:
        sources = (source for call in self.decision.calls for source in call.sources.values())
        return any(source.origin == "inferred" or source.placeholder for source in sources)

    @property
    def succeeded(self) -> bool | None:
        """Whether the skill ran well. None unless the runtime said how running the skill went."""
        has_run = self.failure or self.result is not None or self.run_ms is not None
        return not self.failure if has_run else None

    @property
    def has_invalid(self) -> bool:
        asked = any(question.why == "invalid" for question in self.decision.questions)
        return asked or bool(self.misfits) or self.failure in ("S1001", "S1002")


def with_origins(exchange: Exchange, catalogue: Catalogue) -> Exchange:
    """The exchange, with where each argument came from.

    Origins are the console's own finding. A schema that the runtime sent comes first.
    """
    sent = {tool.name: tool.parameters for tool in exchange.tools if tool.parameters}
    calls, misfits = [], []
    for call in exchange.decision.calls:
        skill = catalogue.by_name.get(call.skill)
        definition = skill.definition if skill else Definition()
        if call.skill in sent:
            definition = definition.replace(parameters=sent[call.skill])
        sources = find_sources(call.arguments, exchange.conversation, definition)
        calls.append(call.replace(sources=sources))
        for misfit in find_misfits(definition.parameters, call.arguments) or ():
            if misfit.keyword != "required" or exchange.decision.outcome != "ask":
                misfits.append(misfit.parameter)
    decision = exchange.decision.replace(calls=tuple(calls))
    return exchange.replace(decision=decision, misfits=tuple(dict.fromkeys(misfits)))


def differing(tools: Sequence[Tool], catalogue: Catalogue) -> set[str]:
    """The catalogue's skills that these tools describe in other words."""
    return {
        tool.name
        for tool in tools
        if tool.description
        and (skill := catalogue.by_name.get(tool.name))
        and not is_worded_as(tool.description, skill.definition)
    }


def with_drift(exchange: Exchange, serving: Sequence[Catalogue]) -> Exchange:
    fewest = min((differing(exchange.tools, each) for each in serving), key=len, default=set())
    return exchange.replace(drifted=tuple(sorted(fewest))) if fewest else exchange
