"""Which calls to a model are routing decisions, and each of those as a trace."""

from datetime import date, datetime, tzinfo
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from skills_app.core.finding import Finding
from skills_app.core.trace import Exchange
from skills_app.formats.otlp.messages import as_wire, conversation_of, last_speaker
from skills_app.formats.otlp.span import Span, as_label, as_text, milliseconds, structured_or_text
from skills_app.formats.otlp.steps import ModelCall, ToolCall
from skills_app.wire.base import read_wire
from skills_app.wire.traces import SentTrace

# The values of `Agent.Gap`, in the order in which they are pointed out.
Gap = Literal["content", "attributes", "tools", "format"]

_FAILED = ("error", "cancelled")
_CUT_OFF = (
    *("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"),
    *("content_filter", "content-filter", "incomplete"),
)
# Where frameworks put what an agent's own code tells them about a request.
_OWN = ("ai.telemetry.metadata.", "traceloop.association.properties.", "metadata.")
_CONVERSATION = (
    *("gen_ai.conversation.id", "session.id"),
    *(
        f"{start}{name}{end}"
        for name in ("session", "conversation", "thread", "chat")
        for start in _OWN
        for end in ("_id", "Id")
    ),
)
_USER = ("user.id", "enduser.id", *(f"{start}user{end}" for start in _OWN for end in ("_id", "Id")))


class SpanTrace(SentTrace):
    # Why no decision was made. `error` is for the skill that was run.
    fault: Finding | None = None
    is_partial: bool = False

    @model_validator(mode="after")
    def _tells_of_something(self) -> Self:
        """A failed call to the model is kept, even with no conversation."""
        return self

    def exchange(self, today: date) -> Exchange:
        exchange = super().exchange(today)
        decision = exchange.decision.replace(error=self.fault)
        return exchange.replace(decision=decision, is_partial=self.is_partial)


class Verdict(NamedTuple):
    is_decision: bool
    gap: Gap | None = None


def judge(span: Span, call: ModelCall) -> Verdict:
    """What a span lacks is never read as the model choosing nothing."""
    if span.dropped:
        has_calls = call.calls and all(each.arguments is not None for each in call.calls)
        is_usable = call.messages and (has_calls or not call.is_flattened)
        return Verdict(bool(is_usable) and _judge_whole(span, call).is_decision, "attributes")
    return _judge_whole(span, call)


def _judge_whole(span: Span, call: ModelCall) -> Verdict:
    if not call.messages:
        return Verdict(False, "content")
    if call.calls:
        return Verdict(True, None if call.tools else "tools")
    speaker = last_speaker(call)
    if not (_offered(call) and speaker):
        return Verdict(False)
    if _fault(span, call):
        return Verdict(True)
    if not call.has_output:
        # Unless the model is known to have finished, the agent stopped reading the stream.
        return Verdict(False, "content" if call.finish or call.output_tokens else None)
    # Words that follow a tool's result close the turn. Its decision was made before.
    is_asked = speaker == "user" and not call.omits_steps
    return Verdict(is_asked and bool(call.reply or call.finish or call.output_tokens))


def trace_of(span: Span, call: ModelCall, zone: tzinfo) -> SpanTrace:
    """The trace of a model's call.

    Spans carry no time zone, and "tomorrow" has to be counted from some day: that of `zone`.
    """
    fault = _fault(span, call)
    conversation_id, user_id = names_of(span, call)
    messages = conversation_of(call)
    has_user = any(each.role == "user" for each in messages)
    written = {
        "id": span.key,
        "agent": span.agent,
        "conversation_id": conversation_id,
        "user_id": user_id,
        "time": datetime.fromtimestamp(span.start / 1e9, zone) if span.start else None,
        "duration_ms": milliseconds(span.start, span.end),
        "messages": list(map(as_wire, messages)) if has_user else None,
        "is_partial": bool(
            call.previous_id or call.conversation_id or call.omits_steps or not has_user
        ),
        "offered": _offered(call),
        "calls": [
            {"skill": each.name, "arguments": arguments_of(each) or {}}
            for each in call.calls
            if each.name or not fault
        ],
        "outcome": "error" if fault else None,
        "fault": fault,
        "reply": call.reply,
        "reason": call.reasoning,
        "model": call.model,
        "usage": {"input_tokens": call.input_tokens, "output_tokens": call.output_tokens},
    }
    return read_wire(SpanTrace, written)


def names_of(span: Span, call: ModelCall | None) -> tuple[str, str]:
    """The conversation's id and the user's. Any span may carry any convention's."""
    return (
        span.label(*_CONVERSATION) or (call.conversation_id if call else ""),
        span.label(*_USER) or (call.user_id if call else ""),
    )


def arguments_of(call: ToolCall) -> dict[str, Any] | None:
    """A call's arguments. None if they are no JSON object."""
    written = call.arguments.strip() if isinstance(call.arguments, str) else call.arguments
    arguments = {} if written in (None, "", "null") else structured_or_text(written)
    return arguments if isinstance(arguments, dict) else None


def _offered(call: ModelCall) -> list[dict[str, Any]]:
    """Without the provider's own tools, such as its web search."""
    offered = []
    for written in call.tools:
        kind = written.get("type") or "function"
        inner = written.get(kind) if kind in ("function", "custom") else {}
        tool = inner if isinstance(inner, dict) else written
        schema = tool.get("parameters") or tool.get("input_schema") or tool.get("inputSchema")
        if name := as_label(tool.get("name")):
            schema = structured_or_text(schema)
            offered.append(
                {
                    "name": name,
                    "description": as_text(tool.get("description")),
                    "parameters": schema if isinstance(schema, dict) else None,
                }
            )
    return offered


def _fault(span: Span, call: ModelCall) -> Finding | None:
    if span.failure:
        return Finding.of("otlp_model_failed", detail=span.failure)
    finish = call.finish.lower()
    if finish in _FAILED or (finish in _CUT_OFF and not (call.calls or call.reply)):
        return Finding.of("otlp_model_stopped", reason=call.finish)
    for each in call.calls:
        # A custom tool takes free text.
        if arguments_of(each) is None and not _is_custom(each.name, call):
            return Finding.of("otlp_arguments_broken", skill=each.name)
    return None


def _is_custom(name: str, call: ModelCall) -> bool:
    return any(tool.get("type") == "custom" and tool.get("name") == name for tool in call.tools)
