"""What is remembered of a span, so that it can be joined to those that arrive apart from it."""

import json
import re
from typing import Any

from skills_app.core.record import Record, digest
from skills_app.formats.otlp.decisions import arguments_of, names_of
from skills_app.formats.otlp.span import Span
from skills_app.formats.otlp.steps import ModelCall, ToolCall, ToolRun

LONGEST_RESULT = 20_000

_RANDOM = re.compile(r"[A-Za-z0-9-]{16}")


class CallMark(Record):
    """What a call is recognised by."""

    id: str = ""
    name: str = ""
    # A digest. Empty if they were not recorded.
    arguments: str = ""

    @property
    def unique_id(self) -> str:
        """A call's id, if it tells the call from all others.

        Some servers number their calls, as in `call_0` or `functions.track_parcel:0`.
        """
        is_numbered = not _RANDOM.search(self.id) or (self.name and self.name in self.id)
        return "" if is_numbered else self.id


class Piece(Record):
    trace_id: str
    span_id: str
    parent_id: str = ""
    start: int = 0
    end: int = 0
    conversation_id: str = ""
    user_id: str = ""
    # A decision's calls. None for any other span.
    calls: tuple[CallMark, ...] | None = None
    # For a tool's execution: the call that it answers, and how it went.
    ran: CallMark | None = None
    result: Any = None
    failure: str = ""

    @property
    def key(self) -> str:
        return f"{self.trace_id}-{self.span_id}"

    @property
    def parent_key(self) -> str:
        return f"{self.trace_id}-{self.parent_id}"

    @property
    def links(self) -> set[str]:
        """What it shares with any piece that it could be joined to."""
        marks = [self.ran] if self.ran else self.calls or ()
        return {self.trace_id} | {mark.unique_id for mark in marks if mark.unique_id}


def piece_of(span: Span, step: ModelCall | ToolRun | None, is_decision: bool) -> Piece | None:
    """What is kept of a span, to join it to others.

    None if the span has nothing to give to another, or to get from one.
    """
    conversation_id, user_id = names_of(span, step if isinstance(step, ModelCall) else None)
    parts: dict[str, Any] = {}
    if isinstance(step, ToolRun):
        parts = {"ran": _mark(step.call), "result": _cut(step.result), "failure": span.failure}
    elif step and is_decision:
        parts = {"calls": tuple(map(_mark, step.calls))}
    elif not (conversation_id or user_id):
        return None
    return Piece(
        trace_id=span.trace_id,
        span_id=span.span_id,
        parent_id=span.parent_id,
        start=span.start,
        end=span.end,
        conversation_id=conversation_id,
        user_id=user_id,
        **parts,
    )


def _mark(call: ToolCall) -> CallMark:
    arguments = arguments_of(call)
    fingerprint = digest(json.dumps(arguments, sort_keys=True)) if arguments else ""
    return CallMark(id=call.id, name=call.name, arguments=fingerprint)


def _cut(result: Any) -> Any:
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return result if len(text) <= LONGEST_RESULT else text[:LONGEST_RESULT] + "…"
