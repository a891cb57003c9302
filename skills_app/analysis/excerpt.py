"""What a test message keeps of a conversation."""

from collections.abc import Iterable
from typing import Any, Self

from skills_app.analysis.masking import stand_in_value, stand_ins
from skills_app.analysis.masking.calls import arguments_in, rewritten
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.record import Record
from skills_app.core.trace import Exchange


class Excerpt(Record):
    """The part of a conversation that a case would keep, offered to a person to edit."""

    conversation: Conversation
    # Those that the chosen skill was given.
    details: dict[str, Any] = {}

    @classmethod
    def of(cls, exchange: Exchange) -> Self:
        """What the assistant had when it decided, with stand-ins for what looks personal."""
        whole = exchange.conversation
        said = whole.unanswered.messages
        *texts, earlier, details = stand_in_value(
            [*(each.content for each in said), arguments_in(said), exchange.decision.arguments]
        )
        # A speaker's name is a person's, and only a tool's is kept.
        messages = (
            each if each.role == "tool" else each.replace(name="")
            for each in rewritten(said, texts, earlier)
        )
        return cls(conversation=whole.replace(messages=tuple(messages)), details=details)

    def details_named(self, names: Iterable[str]) -> dict[str, Any]:
        """`names` are as the assistant sent them, and even they may have been swapped."""
        wanted = set(map(stand_ins, names))
        return {name: value for name, value in self.details.items() if name in wanted}

    def said_details(self, decision: Decision) -> dict[str, Any]:
        """A call's details without guesses and defaults, which no test should expect."""
        unsaid, origins = ("inferred", "default"), decision.origins
        return self.details_named(n for n in decision.arguments if origins.get(n) not in unsaid)
