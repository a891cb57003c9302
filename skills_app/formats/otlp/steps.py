"""The two steps of an agent that matter here, in terms that both conventions are read into."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class ToolCall(NamedTuple):
    id: str
    name: str
    # As sent: an object, a string of JSON, or None.
    arguments: Any


class Said(NamedTuple):
    role: str
    content: str
    calls: tuple[ToolCall, ...] = ()
    # For a tool's result: the id of the call that it answers.
    answers: str = ""
    name: str = ""


@dataclass(frozen=True)
class ModelCall:
    # Empty if content is switched off at the source.
    messages: list[Said]
    # Definitions, in the provider's shape.
    tools: list[dict[str, Any]]
    # Whether the answer was recorded, even if it was an empty one.
    has_output: bool
    calls: list[ToolCall]
    reply: str
    finish: str
    model: str
    input_tokens: int
    output_tokens: int
    # Spread over many attributes, so that losing some can leave a plausible part.
    is_flattened: bool = False
    # From the request's own parameters.
    conversation_id: str = ""
    user_id: str = ""


class ToolRun(NamedTuple):
    call: ToolCall
    result: Any
