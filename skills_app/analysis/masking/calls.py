"""The arguments of a conversation's earlier calls, which are masked as data and kept as text."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_core import from_json

from skills_app.core.conversation import Message, ToolCall


def arguments_in(messages: Sequence[Message]) -> list[list[Any]]:
    """For each message, those of each of its calls."""
    return [[_data(call) for call in message.tool_calls] for message in messages]


def rewritten(
    messages: Sequence[Message], texts: Sequence[str], arguments: Sequence[list[Any]]
) -> Iterator[Message]:
    """The messages with other words, and with what has become of `arguments_in` them."""
    for message, text, given in zip(messages, texts, arguments, strict=True):
        calls = map(_with_arguments, message.tool_calls, given)
        yield message.replace(content=text, tool_calls=tuple(calls))


def _data(call: ToolCall) -> Any:
    try:
        read = from_json(call.arguments, allow_inf_nan=False)
    except ValueError:
        return call.arguments
    return read if isinstance(read, dict) else call.arguments


def _with_arguments(call: ToolCall, given: Any) -> ToolCall:
    if given == _data(call):
        return call
    text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return call.replace(arguments=text)
