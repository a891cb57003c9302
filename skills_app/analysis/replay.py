"""Real conversations routed by live and by a draft. The record holds ids, and nobody's words."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import closing

from skills_app.analysis.evaluation.comparison import evaluate
from skills_app.analysis.evaluation.summary import destination
from skills_app.analysis.reading import reading_digest
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation, Message
from skills_app.core.decision import Decision, Usage
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import Record
from skills_app.core.routing.router import Router

# The skills that were called, by name, or else `NO_SKILL` or `ASK_BACK` alone.
Places = tuple[str, ...]


class ReplayedMove(Record):
    # Of all that said these very words, in the order given.
    traces: tuple[int, ...]
    live: Places
    draft: Places


class Replay(Record):
    # Digests of what the assistant reads on each side.
    live: str
    draft: str
    # Counts of traces. One that either side could not answer is neither a move nor a stay.
    answered: int = 0
    unanswered: int = 0
    error: Finding | None = None
    # The most often said first.
    moves: tuple[ReplayedMove, ...] = ()
    usage: Usage = Usage()

    @property
    def moved(self) -> int:
        return sum(len(move.traces) for move in self.moves)


def replay(
    live: Router,
    draft: Router,
    conversations: Mapping[int, Conversation],
    progress: Callable[[int, int], None],
    concurrency: int = 1,
) -> Replay:
    """Finds the conversations, given by trace id, that move. Identical ones are routed once."""
    groups: defaultdict[tuple[Message, ...], list[int]] = defaultdict(list)
    for pk, conversation in conversations.items():
        if conversation.latest.strip():
            groups[_asked(conversation)].append(pk)
    cases = [
        Case(conversation=conversations[ids[0]].replace(messages=messages))
        for messages, ids in groups.items()
    ]
    decided: list[list[Decision]] = [[] for _ in cases]
    try:
        for side, router in enumerate((live, draft)):
            with closing(evaluate(router, cases, concurrency)) as arms:
                for done, (index, arm) in enumerate(arms, side * len(cases) + 1):
                    decided[index].append(arm.decision)
                    progress(done, 2 * len(cases))
    except ProviderError as error:
        raise ProviderError(unquoted(error.finding)) from None
    moves, errors, answered = [], [], 0
    for ids, (before, after) in zip(groups.values(), decided, strict=True):
        if failure := before.error or after.error:
            errors += [failure] * len(ids)
            continue
        answered += len(ids)
        if _places(before) != _places(after):
            moves.append(
                ReplayedMove(traces=tuple(ids), live=_places(before), draft=_places(after))
            )
    return Replay(
        live=reading_digest(live.catalogue),
        draft=reading_digest(draft.catalogue),
        answered=answered,
        unanswered=len(errors),
        error=unquoted(errors[0]) if errors else None,
        moves=tuple(sorted(moves, key=lambda move: -len(move.traces))),
        usage=sum((decision.usage for pair in decided for decision in pair), Usage()),
    )


def _asked(conversation: Conversation) -> tuple[Message, ...]:
    """Up to the customer's message or the tool's result that the assistant had to answer."""
    messages = conversation.messages
    last = max(at for at, each in enumerate(messages) if each.role in ("user", "tool"))
    return messages[: last + 1]


def _places(decision: Decision) -> Places:
    return tuple(sorted({call.skill for call in decision.calls})) or (destination(decision),)


def unquoted(error: Finding) -> Finding:
    """The error without what a server or a model wrote, which may repeat the customer."""
    quoted = error.args.keys() if error.code.startswith("answer_") else {"detail"}
    return error.replace(args={k: "…" if k in quoted else v for k, v in error.args.items()})
