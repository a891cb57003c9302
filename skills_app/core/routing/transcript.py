"""A conversation as the `messages` of a chat request.

Servers refuse a result without its call, and a call without its result. A whole conversation goes
out as it is, and one that was recorded in part gets placeholders for what it lacks.
"""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import Any

from skills_app.core.conversation import Message, ToolCall

_UNKNOWN_TOOL = "unrecorded_tool"
_NO_RESULT = "No result was recorded."


def transcript(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """Without what the assistant has said since its last input, which is what is asked for."""
    inputs = [at for at, each in enumerate(messages) if each.role in ("user", "tool")]
    last = max(inputs, default=-1)
    kept = (
        each
        for at, each in enumerate(messages)
        if each.role != "assistant" or (at < last and (each.content or each.tool_calls))
    )
    # Nine letters and digits, which the strictest servers insist on.
    ids = (f"call{number:05}" for number in count(1))
    sent: list[Message] = []
    for is_step, run in groupby(kept, lambda each: each.role == "tool" or bool(each.tool_calls)):
        if is_step:
            sent += [each for step in _steps(run) for each in _paired(step, ids)]
        else:
            sent += run
    return [each.as_openai() for each in sent]


def _steps(messages: Iterator[Message]) -> Iterator[list[Message]]:
    """Calls that were made together, and the results that follow them."""
    step: list[Message] = []
    for message in messages:
        if message.tool_calls and step and step[-1].role == "tool":
            yield step
            step = []
        step.append(message)
    yield step


def _paired(step: list[Message], ids: Iterator[str]) -> list[Message]:
    """One message with all the calls, and then a result for each."""
    asking = [each for each in step if each.tool_calls]
    results = [each for each in step if each.role == "tool"]
    calls = [
        call if call.id else call.replace(id=next(ids))
        for each in asking
        for call in each.tool_calls
    ]
    waiting, answers = list(calls), []
    claimed = {each.tool_call_id for each in results}
    for result in results:
        call = _answered(result, waiting, claimed)
        if call:
            waiting.remove(call)
        else:
            call = ToolCall(name=result.name or _UNKNOWN_TOOL, arguments="{}", id=next(ids))
            calls.append(call)
        answers.append(result.replace(tool_call_id=call.id))
    lost = [Message(role="tool", content=_NO_RESULT, tool_call_id=call.id) for call in waiting]
    said = "\n".join(each.content for each in asking if each.content)
    name = asking[0].name if asking else ""
    made = Message(role="assistant", content=said, tool_calls=tuple(calls), name=name)
    return [made, *answers, *lost]


def _answered(result: Message, waiting: list[ToolCall], claimed: set[str]) -> ToolCall | None:
    """By its id or, failing that, the first call of its tool that no other result claims."""
    by_id = (call for call in waiting if call.id == result.tool_call_id)
    free = (call for call in waiting if call.id not in claimed and result.name in ("", call.name))
    return next(by_id, None) or next(free, None)
