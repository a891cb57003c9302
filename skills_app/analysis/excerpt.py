"""What a test message keeps of a conversation."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from skills_app.analysis.masking import stand_in_value, stand_ins
from skills_app.analysis.masking.calls import arguments_in, rewritten
from skills_app.analysis.masking.exchanges import parts_of
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Call, Decision
from skills_app.core.record import Record
from skills_app.core.trace import Exchange


class Excerpt(Record):
    """The part of a conversation that a case would keep, offered to a person to edit."""

    conversation: Conversation
    # Those that the first call was given, and those of each further call of the turn.
    details: dict[str, Any] = {}
    more_details: tuple[dict[str, Any], ...] = ()

    @classmethod
    def of(cls, exchange: Exchange) -> Self:
        """What the assistant had when it decided, with stand-ins for what looks personal."""
        whole = exchange.conversation
        said = whole.unanswered.messages
        given = [call.arguments for call in exchange.decision.calls] or [{}]
        *texts, earlier, (details, *more) = stand_in_value(
            [*(each.content for each in said), arguments_in(said), given], parts_of(exchange)
        )
        # A speaker's name is a person's, and only a tool's is kept.
        messages = (
            each if each.role == "tool" else each.replace(name="")
            for each in rewritten(said, texts, earlier)
        )
        conversation = whole.replace(messages=tuple(messages))
        return cls(conversation=conversation, details=details, more_details=tuple(more))

    @property
    def all_details(self) -> tuple[dict[str, Any], ...]:
        """For each call of the turn."""
        return self.details, *self.more_details

    def with_details(self, given: Sequence[dict[str, Any]]) -> Self:
        return self.replace(details=given[0] if given else {}, more_details=tuple(given[1:]))

    def details_named(self, names: Iterable[str], call: int = 0) -> dict[str, Any]:
        """`names` are as the assistant sent them, and even they may have been swapped."""
        wanted = set(map(stand_ins, names))
        given = self.all_details[call] if call < len(self.all_details) else {}
        return {name: value for name, value in given.items() if name in wanted}

    def said_details(self, decision: Decision, call: int = 0) -> dict[str, Any]:
        """Those of one call's details that a test can expect."""
        return self.details_named(said_names(decision.calls[call]), call) if decision.calls else {}


def said_names(call: Call) -> list[str]:
    """Without guesses, defaults and the assistant's own writing, which no test should expect."""
    unsaid = ("inferred", "default", "composed")
    left_out = {name for name, source in call.sources.items() if source.origin in unsaid}
    return [name for name in call.arguments if name not in left_out]
