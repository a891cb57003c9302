"""What a chat model's reply says, in either style."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from skills_app.core.catalogue import Style
from skills_app.core.decision import Call
from skills_app.core.record import Record
from skills_app.core.routing.loose_json import Unreadable as Unreadable
from skills_app.core.routing.loose_json import read_json
from skills_app.core.routing.protocols import Reply
from skills_app.core.routing.written_calls import Written, calls_in, skill_named, written_calls
from skills_app.core.skill import NO_SKILL

# What OpenAI's models call to make several calls at once. Servers sometimes pass it on.
_SEVERAL = ("multi_tool_use.parallel", "multi_tool_use", "parallel")


class Choice(Record):
    calls: tuple[Call, ...] = ()
    reason: str = ""
    confidence: float | None = None
    # Words for the user.
    reply: str = ""


def read_choice(reply: Reply, style: Style, shown: Container[str]) -> Choice:
    """Raises `Unreadable` for a call that cannot be read, which must not pass for "no skill"."""
    if reply.tool_calls:
        made = [(call.name, call.arguments) for call in reply.tool_calls]
        return Choice(calls=tuple(_calls(made, shown)), reason=reply.content)
    if style == "json":
        return _structured(read_object(reply.content), shown)
    if written := written_calls(reply.content, shown):
        return Choice(calls=tuple(_calls(written, shown)))
    return Choice(reply=reply.content)


def read_object(text: str) -> dict[str, Any]:
    found = read_json(text)
    if not isinstance(found, dict):
        raise Unreadable
    return found


def _structured(answer: dict[str, Any], shown: Container[str]) -> Choice:
    if "skill" not in answer:
        return Choice(calls=tuple(_calls(_some(calls_in(answer, shown)), shown)))
    also = answer.get("also")
    chosen = (
        [answer, *(each for each in also if isinstance(each, dict))]
        if isinstance(also, list)
        else [answer]
    )
    written = [
        (each["skill"], each.get("arguments"))
        for each in chosen
        if str(each.get("skill") or NO_SKILL).lower() != NO_SKILL
    ]
    return Choice(
        calls=tuple(_calls(written, shown)),
        reason=str(answer.get("reason") or ""),
        confidence=_share(answer.get("confidence")),
    )


def _calls(written: Iterable[Written], shown: Container[str]) -> Iterator[Call]:
    for name, given in written:
        if not isinstance(name, str):
            raise Unreadable
        arguments = _arguments(given)
        if name in _SEVERAL and name not in shown:
            yield from _calls(_some(calls_in(arguments, shown)), shown)
        else:
            yield Call(skill=skill_named(name, shown), arguments=arguments)


def _some(written: list[Written]) -> list[Written]:
    if not written:
        raise Unreadable
    return written


def _arguments(given: Any) -> dict[str, Any]:
    """Each server on the way may have encoded them once more."""
    while isinstance(given, str):
        given = read_json(given) if given.strip() not in ("", "None") else None
    if not isinstance(given or {}, dict):
        raise Unreadable
    return given or {}


def _share(confidence: Any) -> float | None:
    """Asked for 0.9, some models write 90."""
    try:
        number = float(str(confidence).removesuffix("%"))
    except ValueError:
        return None
    return (number if number <= 1 else number / 100) if 0 <= number <= 100 else None
