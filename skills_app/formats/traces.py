"""Traces as the rows of a table."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime

from skills_app.core.skill import NO_SKILL
from skills_app.core.trace import Exchange
from skills_app.formats.cases.write import write_params
from skills_app.wire.limits import LONGEST_MESSAGE

_OF_THE_FIRST_CALL = ("message", "skill", "outcome", "arguments", "origins")


def trace_rows(traces: Iterable[tuple[str, datetime, str, str, Exchange]]) -> Iterator[list[str]]:
    """A header and their rows, from each trace's id, time, user, assistant and exchange."""
    yield [*_OF_THE_FIRST_CALL, "time", "user_id", "id", "later_calls", "assistant"]
    for key, time, user_id, assistant, exchange in traces:
        decision = exchange.decision
        later = [
            {
                "skill": call.skill,
                "arguments": call.arguments,
                "origins": {name: source.origin for name, source in call.sources.items()},
            }
            for call in decision.calls[1:]
        ]
        yield [
            exchange.conversation.latest[:LONGEST_MESSAGE],
            decision.skill or NO_SKILL,
            decision.outcome,
            write_params(decision.arguments)[:LONGEST_MESSAGE],
            write_params(dict(decision.origins)),
            time.isoformat(timespec="seconds"),
            user_id,
            key,
            json.dumps(later, ensure_ascii=False)[:LONGEST_MESSAGE] if later else "",
            assistant,
        ]
