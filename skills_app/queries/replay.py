"""The traffic that a replay takes, and what is left of the messages that it found to move."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from skills_app.analysis.excerpt import Excerpt
from skills_app.analysis.reading import reading_digest
from skills_app.analysis.replay import Replay, ReplayedMove
from skills_app.core.conversation import Conversation
from skills_app.models import EvalCase, Trace
from skills_app.models.cases import conversation_key
from skills_app.queries.health import traffic
from skills_app.queries.proposal import Proposal

DAYS = 30
MOST = 2000


class Moved(NamedTuple):
    move: ReplayedMove
    trace: Trace
    case: EvalCase | None


class Staleness(NamedTuple):
    """Which side of a replay has changed since."""

    live: bool = False
    draft: bool = False

    @property
    def is_stale(self) -> bool:
        return self.live or self.draft


def staleness_of(replay: Replay | None, proposal: Proposal, assistant: str) -> Staleness:
    """How an open change has moved on from what was replayed."""
    if replay is None or not proposal.change.is_open:
        return Staleness()
    live, draft = map(reading_digest, proposal.arms(assistant))
    return Staleness(replay.live != live, replay.draft != draft)


def could_move(proposal: Proposal, assistant: str) -> bool:
    """Whether the change alters anything that the assistant reads."""
    live, draft = map(reading_digest, proposal.arms(assistant))
    return live != draft


def recent_traffic(assistant: str) -> QuerySet[Trace]:
    return traffic(timezone.now() - timedelta(DAYS), assistant).order_by("-time", "-id")


def count_replayable(assistant: str) -> int:
    return recent_traffic(assistant)[:MOST].count()


def held_trace(pk: int) -> Trace | None:
    """The trace with this id, unless it has been erased or has expired."""
    return Trace.objects.filter(pk=pk).first()


def still_held(moves: Sequence[ReplayedMove]) -> list[ReplayedMove]:
    """The moves, without the traces that have been erased or have expired since."""
    ids = [pk for move in moves for pk in move.traces]
    held = set(Trace.objects.filter(pk__in=ids).values_list("pk", flat=True))
    left = (move.replace(traces=tuple(pk for pk in move.traces if pk in held)) for move in moves)
    return [move for move in left if move.traces]


def with_words(moves: Sequence[ReplayedMove]) -> list[Moved]:
    traces = Trace.objects.only("exchange", "time").in_bulk([move.traces[0] for move in moves])
    return [
        Moved(move, trace, _case_of(trace))
        for move in moves
        if (trace := traces.get(move.traces[0]))
    ]


def _case_of(trace: Trace) -> EvalCase | None:
    made = trace.cases.filter(retired=False).first()
    return made or case_like(Excerpt.of(trace.exchange).conversation)


def case_like(test: Conversation) -> EvalCase | None:
    """A case in these words, whatever its date."""
    keys = [conversation_key(each) for each in (test, test.replace(today=None))]
    cases = EvalCase.objects.filter(retired=False)
    return cases.filter(key__in=keys).first() or next(
        (row for row in cases.filter(message=test.latest) if _is_twin(row, test)), None
    )


def _is_twin(row: EvalCase, conversation: Conversation) -> bool:
    return row.case.conversation.messages == conversation.messages
