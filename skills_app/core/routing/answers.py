"""What a chat model's reply says, in either style."""

import json
import re
from typing import Any

from skills_app.core.catalogue import Style
from skills_app.core.decision import Call
from skills_app.core.record import Record
from skills_app.core.routing.protocols import Reply
from skills_app.core.skill import NO_SKILL

# Repairing is slow on long text, and no real answer is this long.
_LONGEST_REPAIRED = 20_000
# How models write a call when their server has no parser for it.
_INLINE_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


class Choice(Record):
    calls: tuple[Call, ...] = ()
    reason: str = ""
    confidence: float | None = None
    # Words for the user.
    reply: str = ""


class Unreadable(ValueError):
    pass


def read_choice(reply: Reply, style: Style) -> Choice:
    if reply.tool_calls:
        calls = tuple(_call(call.name, call.arguments) for call in reply.tool_calls)
        return Choice(calls=calls, reason=reply.content)
    if style == "json":
        return _structured(read_object(reply.content))
    if inline := [read_object(text) for text in _INLINE_CALL.findall(reply.content)]:
        return Choice(calls=tuple(_call(c.get("name"), c.get("arguments")) for c in inline))
    return Choice(reply=reply.content)


def read_object(text: str) -> dict[str, Any]:
    """A JSON object as models write it: perhaps fenced, or with a stray comma or quote."""
    from json_repair import repair_json

    try:
        try:
            found = json.loads(text)
        except ValueError:
            found = repair_json(text[:_LONGEST_REPAIRED], return_objects=True)
        # Neither NaN nor half an emoji can be stored.
        json.dumps(found, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise Unreadable from error
    if not isinstance(found, dict):
        raise Unreadable
    return found


def _structured(answer: dict[str, Any]) -> Choice:
    if "skill" not in answer:
        raise Unreadable
    also = answer.get("also")
    chosen = (
        [answer, *(each for each in also if isinstance(each, dict))]
        if isinstance(also, list)
        else [answer]
    )
    calls = tuple(
        _call(each["skill"], each.get("arguments"))
        for each in chosen
        if str(each.get("skill") or NO_SKILL).lower() != NO_SKILL
    )
    reason = str(answer.get("reason") or "")
    return Choice(calls=calls, reason=reason, confidence=_share(answer.get("confidence")))


def _call(name: Any, arguments: Any) -> Call:
    if isinstance(arguments, str) and arguments.strip():
        arguments = read_object(arguments)
    if not isinstance(name, str) or not isinstance(arguments or {}, dict):
        raise Unreadable
    return Call(skill=name, arguments=arguments or {})


def _share(confidence: Any) -> float | None:
    """Asked for 0.9, some models write 90."""
    try:
        number = float(str(confidence).removesuffix("%"))
    except ValueError:
        return None
    return (number if number <= 1 else number / 100) if 0 <= number <= 100 else None
