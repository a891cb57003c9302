"""The spans of one request, sorted by what becomes of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import tzinfo

from skills_app.core.finding import BadInput, Finding
from skills_app.formats.otlp import genai, openinference
from skills_app.formats.otlp.decisions import Gap, SpanTrace, judge, trace_of
from skills_app.formats.otlp.pieces import Piece, piece_of
from skills_app.formats.otlp.span import Span
from skills_app.formats.otlp.steps import ModelCall, ToolRun


@dataclass
class Batch:
    traces: list[SpanTrace] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    # Each agent that called a model, and what those spans lacked.
    gaps: dict[str, set[Gap]] = field(default_factory=lambda: defaultdict(set))
    # A cause for each span that could not be used.
    rejected: list[Finding] = field(default_factory=list)


def read_batch(spans: Iterable[Span | Finding], zone: tzinfo) -> Batch:
    batch = Batch()
    for span in spans:
        if isinstance(span, Finding):
            batch.rejected.append(span)
            continue
        try:
            _add(batch, span, zone)
        except BadInput as error:
            batch.rejected.append(cause := error.problems[0].finding)
            if cause.code == "otlp_cut_short":
                batch.gaps[span.agent].add("attributes")
    return batch


def _add(batch: Batch, span: Span, zone: tzinfo) -> None:
    step, is_decision = _step(span), False
    if isinstance(step, ModelCall):
        is_decision, gap = judge(span, step)
        batch.gaps[span.agent].update([gap] if gap else [])
        if is_decision:
            batch.traces.append(trace_of(span, step, zone))
    if piece := piece_of(span, step, is_decision):
        batch.pieces.append(piece)


def _step(span: Span) -> ModelCall | ToolRun | None:
    """A span can follow both conventions, with its content in only one."""
    step = openinference.read_step(span)
    if step is None or (isinstance(step, ModelCall) and not step.messages):
        return genai.read_step(span) or step
    return step
