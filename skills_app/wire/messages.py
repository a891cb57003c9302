"""A message as OpenAI, Anthropic or a framework spells it, with its tool calls and results."""

import json
from collections.abc import Iterator
from typing import Any

from skills_app.core.conversation import Message, ToolCall
from skills_app.core.text import storable

_LONGEST_NAME = 200
# The Responses API lists these among the messages.
CALL_ITEMS = ("function_call", "custom_tool_call")
RESULT_ITEMS = ("function_call_output", "custom_tool_call_output")
_PARTS = ("text", "image", "image_url", "document", "input_text", "input_image", "input_file")


def text_of(content: Any) -> Any:
    """OpenAI's and Anthropic's lists of parts, and the null of a turn that only calls a tool."""
    if isinstance(content, list) and all(isinstance(part, dict) for part in content):
        content = "\n".join(text for part in content if isinstance(text := part.get("text"), str))
    return storable(content) if isinstance(content, str) else "" if content is None else content


def label_of(written: Any) -> str:
    """An id or a name."""
    return storable(str(written))[:_LONGEST_NAME] if isinstance(written, str | int) else ""


def in_chat_shape(written: dict[str, Any]) -> dict[str, Any]:
    """A message as chat completions has it, with any results that it holds under `results`."""
    if "role" not in written and written.get("type") in CALL_ITEMS:
        written = {"role": "assistant", "tool_calls": [written]}
    elif "role" not in written and written.get("type") in RESULT_ITEMS:
        output, answered = _result_text(written.get("output")), written.get("call_id")
        written = {"role": "tool", "content": output, "tool_call_id": answered}
    elif written.get("role") in ("tool", "function"):
        written = written | {"content": _result_text(written.get("content"))}
    parts = _objects(written.get("content"))
    made = [
        *_objects(written.get("tool_calls")),
        *_objects([written.get("function_call")]),
        *(part for part in parts if part.get("type") == "tool_use"),
    ]
    return written | {
        "tool_calls": [call for call in map(_call, made) if call.name],
        "results": list(_results(parts)),
    }


def _objects(written: Any) -> list[dict[str, Any]]:
    return [each for each in written if isinstance(each, dict)] if isinstance(written, list) else []


def _call(written: dict[str, Any]) -> ToolCall:
    [inner, *_] = _objects([written.get("function"), written.get("custom"), written])
    given = [inner[key] for key in ("arguments", "input", "args") if inner.get(key) is not None]
    return ToolCall(
        name=label_of(inner.get("name")),
        arguments=_as_text(given[0]) if given else "{}",
        id=label_of(written.get("call_id") or written.get("id")),
    )


def _results(parts: list[dict[str, Any]]) -> Iterator[Message]:
    """Anthropic sends them in a message of the user's, who did not say them."""
    for part in parts:
        if part.get("type") == "tool_result":
            text, answered = _result_text(part.get("content")), label_of(part.get("tool_use_id"))
            yield Message(role="tool", content=text, tool_call_id=answered)


def _result_text(content: Any) -> str:
    """A result is text, a list of parts, or data that its sender has not written out."""
    parts = _objects(content)
    has_parts = parts and all(part.get("type") in _PARTS for part in parts)
    return _as_text(text_of(content) if has_parts or content is None else content)


def _as_text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return storable(text)
