"""The cells that hold a conversation."""

import re
from collections.abc import Iterable
from typing import Any

from skills_app.core.conversation import Conversation, Message, Role
from skills_app.core.finding import BadInput, bad_input
from skills_app.wire.base import read_wire
from skills_app.wire.documents import read_json
from skills_app.wire.traces import WireMessage

_ROLES: dict[Role, str] = {
    "user": "user customer human 用户 顾客 客户",
    "assistant": "assistant agent bot ai 助手 客服",
    "system": "system 系统",
    "tool": "tool 工具",
}
_ROLE_NAMES = {name: role for role, names in _ROLES.items() for name in names.split()}
_CALL = ("tool call", "工具调用")
_SPEAKER = re.compile(rf"^[^\S\n]*({'|'.join([*_ROLE_NAMES, *_CALL])})\s*[:：] ?", re.I | re.M)
_CALLED = re.compile(r"([^\s{]+)\s*(\{.*\})?", re.DOTALL)


def read_history(text: str, fault: str = "history_unreadable") -> tuple[Message, ...]:
    """A JSON list of messages, or lines that each begin with who speaks."""
    text = text.strip()
    turns = read_json(text) if re.match(r"\[\s*[{\]]", text) else _turns(text, fault)
    return read_turns(turns, fault)


def read_turns(turns: Iterable[Any], fault: str) -> tuple[Message, ...]:
    try:
        read = [read_wire(WireMessage, _with_usual_role(turn)) for turn in turns]
    except BadInput as error:
        raise bad_input(fault) from error
    return tuple(message for each in read for message in each.messages())


def read_messages(text: str) -> tuple[Message, ...]:
    """A whole conversation, up to where the assistant has to decide."""
    whole = Conversation(messages=read_history(text, "messages_unreadable"))
    if whole != whole.unanswered:
        raise bad_input("messages_answered")
    return whole.messages


def _turns(lines: str, fault: str) -> list[dict[str, Any]]:
    """A call belongs to the assistant's message before it, if there is one."""
    before, *pieces = _SPEAKER.split(lines)
    if before.strip():
        raise bad_input(fault)
    turns: list[dict[str, Any]] = []
    for speaker, text in zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True):
        if speaker.lower() not in _CALL:
            turns.append(_with_usual_role({"role": speaker, "content": text}))
            continue
        if not (called := _CALLED.fullmatch(text)):
            raise bad_input("step_call_unreadable")
        # Refused here, since model servers refuse arguments that are not JSON.
        read_json(arguments := called[2] or "{}")
        if not turns or turns[-1]["role"] != "assistant":
            turns.append({"role": "assistant"})
        turns[-1].setdefault("tool_calls", []).append({"name": called[1], "arguments": arguments})
    return turns


def _with_usual_role(turn: Any) -> Any:
    role = _ROLE_NAMES.get(str(turn.get("role")).lower()) if isinstance(turn, dict) else None
    return turn | {"role": role} if role else turn
