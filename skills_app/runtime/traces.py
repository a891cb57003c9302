"""A turn and what came of it, as `wire.traces` reads them on the console."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from skills_app.core.decision import Candidate, Decision
from skills_app.runtime.inputs import Request
from skills_app.runtime.job import Job
from skills_app.runtime.results import Result

# The console rejects a trace with more.
_MOST_CALLS = 100


def trace_data(
    key: str, request: Request, decision: Decision, release: int | None, agent: str
) -> dict[str, Any]:
    return {
        "id": key,
        "time": datetime.now(UTC),
        "today": request.conversation.today,
        "agent": agent or None,
        "release": release,
        "conversation_id": request.conversation_id,
        "user_id": request.user_id,
        "messages": [message.as_openai() for message in request.conversation.messages],
        "outcome": decision.outcome,
        "offered": list(map(_offered, decision.shortlist)),
        "missed": list(map(_offered, decision.missed)),
        "calls": [call.model_dump(exclude={"sources"}) for call in decision.calls[:_MOST_CALLS]],
        "model": decision.router,
        # `error` is for a skill that ran and failed, and would count against its success rate.
        "reason": str(decision.error or decision.reason),
        "confidence": decision.confidence,
        "duration_ms": decision.duration_ms,
        "usage": decision.usage.model_dump(),
    }


def sequel_data(key: str, jobs: Sequence[Job]) -> dict[str, Any]:
    """What came of a turn, for the console.

    Of the calls that have ended. A turn has failed if any of them has.
    """
    ended = [job for job in jobs if job.has_ended]
    results = [_traced(job.result) if job in ended else None for job in jobs]
    times = [job.progress.run_ms for job in ended if job.progress.run_ms is not None]
    return {
        "id": key,
        "result": results[0] if len(results) == 1 else results,
        "error": next(filter(None, (job.result.meta.get("code") for job in ended)), None),
        # A call that was refused took no time, and a zero would flatter the latency.
        "run_ms": round(sum(times), 1) if times else None,
    }


def _offered(candidate: Candidate) -> dict[str, Any]:
    return candidate.model_dump(include={"name", "score", "closest"}, exclude_defaults=True)


def _traced(result: Result) -> Any:
    if result.meta["status"] == "failed":
        return {key: result.meta[key] for key in ("step", "detail") if result.meta.get(key)} or None
    return result.result
