"""Where each argument of a call came from."""

import re
from typing import Any

from skills_app.core.conversation import Conversation
from skills_app.core.decision import Origin, Source, Span
from skills_app.core.provenance.values import same_value
from skills_app.core.skill import Definition, Schema


def find_sources(
    arguments: dict[str, Any], conversation: Conversation, definition: Definition
) -> dict[str, Source]:
    properties = definition.properties
    return {
        name: _source(value, properties.get(name, {}), conversation)
        for name, value in arguments.items()
    }


def _source(value: Any, schema: Schema, conversation: Conversation) -> Source:
    pattern = re.compile(rf"(?<![a-z0-9]){re.escape(str(value))}(?![a-z0-9])", re.IGNORECASE)
    for roles in (("user",), ("assistant",), ("system", "tool")):
        for index, message in reversed(list(enumerate(conversation.messages))):
            if message.role in roles and (match := pattern.search(message.content)):
                origin: Origin = "assistant" if message.role == "assistant" else "context"
                if message.role == "user":
                    origin = "stated" if index == conversation.latest_index else "earlier_turn"
                span = Span(message=index, start=match.start(), end=match.end())
                return Source(origin=origin, spans=(span,))
    is_default = "default" in schema and same_value(schema["default"], value)
    return Source(origin="default" if is_default else "inferred")
