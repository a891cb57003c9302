"""Storing the traces that runtimes send, and what they send about them later."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone

from skills_app.actions.runs.runs import store_snapshot
from skills_app.actions.traffic.tallies import count_in, count_out, lock_traces
from skills_app.core.catalogue import Catalogue
from skills_app.core.trace import with_drift, with_origins
from skills_app.models import Agent, Change, Trace, TraceSource
from skills_app.models.traces import Sender
from skills_app.queries.catalogue import snapshot
from skills_app.queries.deployments import Timeline
from skills_app.queries.proposal import Proposal
from skills_app.queries.staging import staged_change
from skills_app.queries.turns import in_steps
from skills_app.wire.traces import SentTrace, Sequel

# What `Trace.hold_outcome` sets.
_SEQUEL_COLUMNS = ["exchange", "succeeded", "run_ms", "has_invalid", "completed"]


def record_traces(
    sent: Sequence[SentTrace],
    *,
    assistant: str,
    is_staging: bool = False,
    source: TraceSource = TraceSource.RUNTIME,
) -> int:
    """How many were new. All are committed when this returns, and a repeated id is stored once."""
    sender = Sender(assistant, is_staging)
    held = _held([each.id for each in sent], sender)
    timeline, rows = Timeline(assistant), []
    staged = on_staging(sender)
    for each in sent:
        if each.id not in held:
            held.add(each.id)
            rows.append(_row(each, sender, source, timeline, staged))
    return store_traces(rows) if rows else 0


@transaction.atomic
def store_traces(rows: Sequence[Trace]) -> int:
    """Stores traces of one sender. Returns how many were new."""
    lock_traces()
    # Another request may have stored the same ids while these were being made.
    held = _held([row.key for row in rows], rows[0].sender)
    new = Trace.objects.bulk_create([row for row in rows if row.key not in held], batch_size=500)
    count_in([row.pk for row in new])
    return len(new)


@transaction.atomic
def record_sequels(
    sequels: Sequence[Sequel], *, assistant: str, is_staging: bool = False
) -> set[str]:
    """Adds what came of each decision to its trace. Returns the ids that name no trace."""
    lock_traces()
    wanted = {sequel.id for sequel in sequels}
    own = Trace.objects.filter(assistant=assistant, is_staging=is_staging).defer("text").order_by()
    rows = {row.key: row for some in in_steps(wanted) for row in own.filter(key__in=some)}
    for sequel in sequels:
        if row := rows.get(sequel.id):
            row.hold_outcome(sequel.applied_to(row.exchange))
    ids = [row.pk for row in rows.values()]
    count_out(ids)
    for row in rows.values():
        row.save(update_fields=_SEQUEL_COLUMNS)
    count_in(ids)
    return wanted - rows.keys()


def note_agents(gaps: Mapping[str, str]) -> None:
    """By name, each agent that has just been heard from, with an `Agent.Gap` or ""."""
    Agent.objects.bulk_create(
        [Agent(name=name, gap=gap) for name, gap in sorted(gaps.items())],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["last_seen", "gap"],
    )


def on_staging(sender: Sender) -> tuple[Change, str] | None:
    """The change that this sender is served in place of live, and the key of its catalogue."""
    change = staged_change() if sender.is_staging else None
    catalogue = Proposal(change).candidate.catalogues.get(sender.assistant) if change else None
    return (change, store_snapshot(catalogue)) if change and catalogue else None


def _held(keys: Sequence[str], sender: Sender) -> set[str]:
    held = Trace.objects.filter(key__in=keys, **sender.columns)
    return set(held.order_by().values_list("key", flat=True))


def _row(
    sent: SentTrace,
    sender: Sender,
    source: TraceSource,
    timeline: Timeline,
    staged: tuple[Change, str] | None,
) -> Trace:
    time = sent.time or timezone.now()
    exchange, serving = sent.exchange(timezone.localdate()), timeline.serving(time)
    number = sent.release or timeline.matching(exchange.tools, time)
    change, key = staged or (None, timeline.keys.get(number or next(iter(serving), 0)))
    served = [key] if key and change else [timeline.keys[each] for each in serving]
    exchange = with_origins(exchange, snapshot(key) if key else Catalogue())
    row = Trace(
        key=sent.id,
        **sender.columns,
        source=source,
        time=time,
        conversation_id=sent.conversation_id or "",
        user_id=sent.user_id or "",
        agent=sent.agent or "",
        release_number=None if change else number,
        change=change,
        snapshot_id=key,
    )
    return row.hold(with_drift(exchange, [snapshot(each) for each in served]))
