"""The requests that a chat model is sent. Their words never follow the interface language."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation, Message
from skills_app.core.routing.protocols import Reply, Request
from skills_app.core.skill import NO_SKILL, Skill
from skills_app.core.tools import tool_of

INSTRUCTIONS = (
    "You route a user's latest message to the right skill. Choose a skill only if its description "
    "fits the request; if none does, choose none. If the message makes several separate requests, "
    "choose a skill for each. Fill in only the arguments that the conversation gives. Never invent "
    "a value or copy one from an example: leave it out, and the user will be asked."
)
# The reason comes last: given it first, a small model answers the user there and picks no skill.
_JSON_ANSWER = (
    'Answer with one JSON object: {"skill": a name or "none", "arguments": an object, '
    '"confidence": from 0 to 1, "reason": one short sentence}. For further requests in the same '
    'message add "also": a list of {"skill", "arguments"}.'
)
# Extra request fields may add to a request, but not replace what is being tested.
OWN_FIELDS = frozenset({"model", "messages", "tools", "stream"})


class Prompts:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._settings = catalogue, catalogue.router

    def request(self, shown: Iterable[str], conversation: Conversation) -> Request:
        # By name, not by score, so that an edit changes only the requests that show the skill.
        names, settings = sorted(shown), self._settings
        parts = [settings.system_prompt or INSTRUCTIONS]
        if conversation.today:
            parts.append(f"Today is {conversation.today} ({_weekday(conversation)}).")
        style: Request
        if settings.style == "json":
            parts += ["Skills:", *(_json(self._tools[name]) for name in names), _JSON_ANSWER]
            style = {"response_format": _answer_format(names)}
        else:
            style = {"tools": [{"type": "function", "function": self._tools[n]} for n in names]}
        if examples := [line for name in names for line in self._examples[name]]:
            parts += ["Examples of messages and the right choice:", *examples]
        parts += [m.content for m in conversation.messages if m.role == "system"]
        spoken = [_wire(message) for message in conversation.messages if message.role != "system"]
        messages = [{"role": "system", "content": "\n".join(parts)}, *spoken]
        extra = {k: v for k, v in settings.request_fields.items() if k not in OWN_FIELDS}
        request = {"model": settings.model, "messages": messages, **style, **extra}
        return {name: value for name, value in request.items() if value is not None}

    @cached_property
    def _tools(self) -> dict[str, dict[str, Any]]:
        return {s.name: tool_of(s, self._settings).model_dump() for s in self._catalogue.skills}

    @cached_property
    def _examples(self) -> dict[str, list[str]]:
        return {s.name: _examples(s, self._settings.examples_shown) for s in self._catalogue.skills}


def with_complaints(request: Request, reply: Reply, complaints: Sequence[str]) -> Request:
    """The request again, with what was wrong in the model's answer.

    As plain turns: replaying a tool call needs ids, and on some servers the thoughts too.
    """
    said = reply.content or "\n".join(f"{c.name}({c.arguments})" for c in reply.tool_calls)
    again = "\n".join([*complaints, "Answer my previous message again, with this corrected."])
    turns = [{"role": "assistant", "content": said}, {"role": "user", "content": again}]
    return request | {"messages": [*request["messages"], *turns]}


def _examples(skill: Skill, count: int) -> list[str]:
    definition = skill.definition
    right = [
        {"user": e.user, "skill": skill.name} | ({"arguments": e.params} if e.params else {})
        for e in definition.examples[:count]
    ]
    wrong = [{"user": e.user, "not": skill.name} for e in definition.negative_examples[:count]]
    return [_json(example) for example in (*right, *wrong)]


def _answer_format(names: list[str]) -> dict[str, Any]:
    call = {
        "skill": {"type": "string", "enum": [*names, NO_SKILL]},
        "arguments": {"type": "object"},
    }
    another = {"type": "object", "properties": call, "required": list(call)}
    schema = {
        "type": "object",
        "properties": {
            **call,
            "confidence": {"type": "number"},
            "reason": {"type": "string"},
            "also": {"type": "array", "items": another},
        },
        "required": ["skill", "arguments", "confidence", "reason"],
    }
    return {"type": "json_schema", "json_schema": {"name": "choice", "schema": schema}}


def _wire(message: Message) -> dict[str, str]:
    """Servers refuse a tool's result without the call that asked for it."""
    if message.role == "tool":
        return {"role": "assistant", "content": _json({"tool_result": message.content})}
    return {"role": message.role, "content": message.content}


def _weekday(conversation: Conversation) -> str:
    days = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    return days[conversation.today.weekday()] if conversation.today else ""


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
