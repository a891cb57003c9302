"""Traces as the rows of a table."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from skills_app.core.skill import NO_SKILL
from skills_app.core.trace import Exchange
from skills_app.formats.cases.write import write_params
from skills_app.wire.limits import LONGEST_MESSAGE


def trace_rows(traces: Iterable[tuple[str, datetime, str, Exchange]]) -> Iterator[list[str]]:
    """A header, and a row for each trace. From each trace's id, time, user and exchange."""
    yield ["message", "skill", "outcome", "arguments", "origins", "time", "user_id", "id"]
    for key, time, user_id, exchange in traces:
        decision = exchange.decision
        yield [
            exchange.conversation.latest[:LONGEST_MESSAGE],
            decision.skill or NO_SKILL,
            decision.outcome,
            write_params(decision.arguments)[:LONGEST_MESSAGE],
            write_params(dict(decision.origins)),
            time.isoformat(timespec="seconds"),
            user_id,
            key,
        ]
