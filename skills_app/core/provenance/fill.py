"""The arguments that can be read from a conversation without a language model."""

from typing import Any

from skills_app.core.conversation import Conversation
from skills_app.core.provenance.sources import find_sources
from skills_app.core.skill import Definition


def fill_arguments(definition: Definition, conversation: Conversation) -> dict[str, Any]:
    filled = {}
    for name, schema in definition.properties.items():
        said = [
            option
            for option in schema.get("enum", ())
            if find_sources({name: option}, conversation, definition)[name].origin
            in ("stated", "earlier_turn")
        ]
        if len(said) == 1:
            filled[name] = said[0]
    return filled
