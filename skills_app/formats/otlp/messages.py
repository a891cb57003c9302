"""The messages of a call to a model, whichever convention they were read from."""

from collections.abc import Iterable
from typing import Any

from skills_app.core.conversation import Message
from skills_app.formats.otlp.span import as_label
from skills_app.formats.otlp.steps import ModelCall, Said, ToolCall
from skills_app.formats.skill_tool import is_loader, split_notes
from skills_app.wire.base import read_wire
from skills_app.wire.traces import WireMessage

_ROLES = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "tool": "tool",
    "function": "tool",
}


def conversation_of(call: ModelCall) -> list[Said]:
    """Without the assistant's turns that hold nothing, such as those that only reasoned."""
    messages: list[Said] = []
    for each in call.messages:
        role = _ROLES.get(each.role.lower())
        if role == "assistant" and each.calls and not each.content and _is_assistants(messages):
            # The Responses API lists the words and each call of one answer apart.
            messages[-1] = messages[-1]._replace(calls=messages[-1].calls + each.calls)
        elif role and (each.content or each.calls or role != "assistant"):
            messages.append(each._replace(role=role))
    return messages


def last_speaker(call: ModelCall) -> str:
    """Whom the model is answering: `user`, `tool` or nobody."""
    for each in reversed(conversation_of(call)):
        if each.role == "tool" or (each.role == "user" and not _is_note(each, call)):
            return str(each.role)
    return ""


def latest_results(call: ModelCall) -> list[tuple[ToolCall, Said]]:
    """The results that the model is given for the first time, each with its call."""
    messages, results = conversation_of(call), list[Said]()
    while messages and not _is_assistants(messages):
        if (said := messages.pop()).role == "tool":
            results.append(said)
    results.reverse()
    made = messages[-1].calls if messages else ()
    by_id = {each.id: each for each in made if each.id}
    if len(made) == len(results) and len(by_id) < len(made):
        return list(zip(made, results, strict=True))
    return [(by_id.get(s.answers) or ToolCall(s.answers, s.name, None), s) for s in results]


def as_wire(said: Said) -> dict[str, Any]:
    return {
        "role": said.role,
        "content": said.content,
        "tool_calls": [call._asdict() for call in said.calls],
        "tool_call_id": said.answers,
        "name": said.name,
    }


def as_kept(said: Iterable[Said]) -> tuple[Message, ...]:
    return tuple(m for each in said for m in read_wire(WireMessage, as_wire(each)).messages())


def _is_assistants(messages: list[Said]) -> bool:
    return bool(messages) and messages[-1].role == "assistant"


def _is_note(said: Said, call: ModelCall) -> bool:
    """An assistant that loads skills passes their text on in the user's role."""
    notes, words = split_notes(said.content)
    tools = (tool.get("function", tool) for tool in call.tools)
    names = (as_label(tool.get("name")) for tool in tools if isinstance(tool, dict))
    return bool(notes and not words) and any(map(is_loader, names))
