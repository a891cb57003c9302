"""The requests that a chat model is sent. Their words never follow the interface language."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation, Message
from skills_app.core.routing.protocols import Reply, Request
from skills_app.core.routing.transcript import transcript
from skills_app.core.skill import NO_SKILL, Skill
from skills_app.core.tools import openai_tools, tool_of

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

    def own_request(self, conversation: Conversation) -> Request:
        """What an assistant that takes the tool list sends its model, with nothing of ours."""
        messages = list(conversation.messages)
        if prompt := self._settings.system_prompt:
            own = [at for at, message in enumerate(messages) if message.role == "system"]
            replaced = slice(own[0], own[0] + 1) if own else slice(0)
            messages[replaced] = [Message(role="system", content=prompt)]
        return self._with_fields({"messages": transcript(messages), "tools": self._tool_list})

    def request(self, shown: Iterable[str], conversation: Conversation) -> Request:
        """What the console's router asks about the skills that it has shortlisted."""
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
        spoken = transcript([m for m in conversation.messages if m.role != "system"])
        messages = [{"role": "system", "content": "\n".join(parts)}, *spoken]
        return self._with_fields({"messages": messages, **style})

    def _with_fields(self, body: Request) -> Request:
        extra = {k: v for k, v in self._settings.request_fields.items() if k not in OWN_FIELDS}
        request = {"model": self._settings.model, **body, **extra}
        return {name: value for name, value in request.items() if value is not None}

    @cached_property
    def _tool_list(self) -> list[dict[str, Any]]:
        return openai_tools(self._catalogue)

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


def _weekday(conversation: Conversation) -> str:
    days = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    return days[conversation.today.weekday()] if conversation.today else ""


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
