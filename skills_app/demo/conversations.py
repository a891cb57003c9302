"""Three weeks of made-up conversations. Routing and origins come from the real code."""

import json
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

import yaml
from django.utils import timezone

from skills_app.actions.intake import record_traces
from skills_app.actions.traces import route_for_runtime
from skills_app.core.routing.replies import reply_to
from skills_app.formats.traces import SentTrace, Spoken
from skills_app.models import TraceSource
from skills_app.queries.catalogue import live_catalogue

_SPAN = timedelta(weeks=3)


def add_conversations(path: Path) -> None:
    samples, now, random = yaml.safe_load(path.read_text("utf-8")), timezone.now(), Random(1)
    for number, turns in enumerate(samples["routed"], 1):
        _route(turns, f"sample-{number}", now - _SPAN * random.uniform(0.01, 1))
    sent = [
        _sent(sample, f"sent-{number}", now - timedelta(hours=5 * number))
        for number, sample in enumerate(samples["sent"], 1)
    ]
    record_traces(sent, source=TraceSource.SAMPLE)


def _sent(sample: dict[str, Any], key: str, time: datetime) -> SentTrace:
    tomorrow = (time + timedelta(days=1)).date().isoformat()
    dated = json.loads(json.dumps(sample).replace("$tomorrow", tomorrow))
    return SentTrace.model_validate({"id": key, "time": time, "release": 1} | dated)


def _route(turns: str | list[str], key: str, time: datetime) -> None:
    messages: list[dict[str, Any]] = []
    for minute, text in enumerate([turns] if isinstance(turns, str) else turns):
        messages.append({"role": "user", "content": text})
        spoken = Spoken.model_validate(
            {"messages": messages, "conversation_id": key, "user_id": f"{key}-customer"}
        )
        exchange = route_for_runtime(
            spoken, source=TraceSource.SAMPLE, time=time + timedelta(minutes=minute)
        ).exchange
        reply = reply_to(exchange.conversation, exchange.decision, live_catalogue())
        messages.append({"role": "assistant", "content": reply})
