"""Messages and tool calls, from the shapes that agents hold them in."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from pydantic import BaseModel

from skills_app.core.conversation import Conversation, Message
from skills_app.core.decision import Call
from skills_app.core.finding import BadInput
from skills_app.core.text import storable
from skills_app.runtime.cleaning import as_json, clean_text, compact
from skills_app.wire.base import read_wire
from skills_app.wire.documents import read_json
from skills_app.wire.messages import CALL_ITEMS, RESULT_ITEMS
from skills_app.wire.traces import LONGEST_CONVERSATION, MOST_MESSAGES, Spoken, WireMessage

Messages = str | Iterable[Any]

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Request:
    conversation: Conversation
    conversation_id: str
    user_id: str
    # Joins the traces of several steps, when the agent gave the conversation no id.
    traced_as: str = ""

    @property
    def has_tool_results(self) -> bool:
        """Whether a tool has answered since the user's latest message."""
        return any(message.role == "tool" for message in self.conversation.steps)

    @property
    def said(self) -> list[str]:
        """The user's messages, which are the same throughout one turn."""
        return [each.content for each in self.conversation.messages if each.role == "user"]

    def follows(self, earlier: "Request") -> bool:
        """Whether it has one more message of the user's. Old messages may have been let go."""
        before, now = earlier.said, self.said
        return len(now) > 1 and now[:-1] == before[1 - len(now) :]


class Wanted(NamedTuple):
    call: Call
    # False if a model wrote arguments that are not a JSON object.
    is_readable: bool = True


def as_id(value: object) -> str:
    return "" if value is None else storable(str(value))


def read_request(
    messages: Messages, conversation_id: object, user_id: object, today: date | None
) -> Request:
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    try:
        read = [read_wire(WireMessage, each) for each in _spoken(messages)]
        written = {
            "messages": _newest([message for each in read for message in each.messages()]),
            "conversation_id": as_id(conversation_id),
            "user_id": as_id(user_id),
            "today": today,
        }
        spoken = read_wire(Spoken, written)
    except BadInput as error:
        fault = error.problems[0].finding.args
        raise ValueError(f"{fault.get('field')}: {fault.get('detail')}") from None
    conversation = spoken.conversation(date.today())
    return Request(conversation, spoken.conversation_id or "", spoken.user_id or "")


def read_call(given: Any) -> Wanted:
    """A pair, or a call as OpenAI or Anthropic gives it. What a model wrote never raises."""
    given = _plain(given)
    if isinstance(given, dict):
        given = given.get("function") or given
    if isinstance(given, dict) and "name" in given:
        given = given["name"], given.get("arguments", given.get("input"))
    if not (isinstance(given, list | tuple) and len(given) == 2):
        raise ValueError("A call is a pair (skill, arguments), or a model's tool call.")
    name, arguments = clean_text(str(given[0]))[:_LONGEST_NAME] or "?", given[1] or {}
    with suppress(BadInput, ValueError):
        text = arguments if isinstance(arguments, str) else compact(as_json(arguments))
        if isinstance(arguments := read_json(text), dict):
            return Wanted(Call(skill=name, arguments=arguments))
    return Wanted(Call(skill=name), is_readable=False)


def _plain(value: Any, depth: int = 4) -> Any:
    """A vendor's client gives pydantic models, at times inside a message of the agent's own."""
    if isinstance(value, BaseModel):
        return value.model_dump()
    if depth and isinstance(value, Mapping):
        return {key: _plain(each, depth - 1) for key, each in value.items()}
    if depth and isinstance(value, list | tuple):
        return [_plain(each, depth - 1) for each in value]
    return storable(value) if isinstance(value, str) else value


def _spoken(messages: Iterable[Any]) -> Iterable[dict[str, Any]]:
    for message in map(_plain, messages):
        if not isinstance(message, dict):
            raise ValueError("messages should be text, or a list of {'role': ..., 'content': ...}.")
        # OpenAI's Responses API also lists reasoning, and what its own tools did.
        if "role" in message or message.get("type") in (None, *CALL_ITEMS, *RESULT_ITEMS):
            yield message


def _newest(messages: list[Message]) -> list[dict[str, Any]]:
    """As many as the console takes, and always the user's latest, however much came after it."""
    users = [at for at, message in enumerate(messages) if message.role == "user"]
    order = list(dict.fromkeys([*users[-1:], *reversed(range(len(messages)))]))
    kept, room = {}, LONGEST_CONVERSATION
    for at in order[:MOST_MESSAGES]:
        if room:
            message = messages[at]
            if message.length > room:
                message = message.replace(content=storable(message.content[:room]), tool_calls=())
            kept[at], room = message, room - message.length
    return [kept[at].as_openai() for at in sorted(kept)]
