"""Recording traces: those that runtimes send, and those that the console routes itself."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from uuid import uuid4

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.reports import require_reporter
from skills_app.actions.routers import route_once
from skills_app.actions.rules import Refused
from skills_app.actions.runs import store_snapshot
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.trace import Exchange, with_origins
from skills_app.formats.traces import SentTrace, Spoken
from skills_app.models import Change, Deployment, Release, Trace, TraceSource, User
from skills_app.queries.catalogue import live_release, snapshot
from skills_app.queries.proposal import Proposal


def record_traces(sent: Sequence[SentTrace], *, source: TraceSource = TraceSource.RUNTIME) -> int:
    """How many were new. All are committed when this returns, and a repeated id is stored once."""
    held = set(
        Trace.objects.filter(key__in=[each.id for each in sent]).values_list("key", flat=True)
    )
    releases, now, rows = _Releases(), timezone.now(), []
    for each in sent:
        if each.id in held:
            continue
        held.add(each.id)
        key = releases.snapshot_key(each.release, each.time or now)
        exchange = each.exchange(timezone.localdate(now))
        row = Trace(
            key=each.id,
            source=source,
            time=each.time or now,
            conversation_id=each.conversation_id or "",
            user_id=each.user_id or "",
            release_number=each.release,
            snapshot_id=key,
        )
        rows.append(row.hold(with_origins(exchange, snapshot(key) if key else Catalogue())))
    with transaction.atomic():
        # Another request may be storing the same ids right now.
        Trace.objects.bulk_create(rows, ignore_conflicts=True)
    return len(rows)


def route_for_runtime(
    spoken: Spoken, *, source: TraceSource = TraceSource.ROUTE, time: datetime | None = None
) -> Trace:
    trace = _on_live(source)
    trace.time = time or trace.time
    trace.conversation_id, trace.user_id = spoken.conversation_id or "", spoken.user_id or ""
    conversation = spoken.conversation(timezone.localdate(trace.time))
    turns = Trace.objects.filter(source=trace.source, conversation_id=trace.conversation_id)
    last = turns.filter(user_id=trace.user_id).first() if trace.conversation_id else None
    return _route(trace, conversation, _continued(last, conversation))


def try_conversation(
    conversation: Conversation,
    *,
    change: Change | None,
    conversation_id: str = "",
    previous: Decision | None = None,
    rerun_of: Trace | None = None,
    actor: User,
) -> Trace:
    """Against live, or against a change's draft."""
    require_reporter(actor)
    if change:
        key = store_snapshot(Proposal(change).candidate)
        trace = Trace(source=TraceSource.PLAYGROUND, snapshot_id=key, change=change)
    else:
        trace = _on_live(TraceSource.PLAYGROUND)
    trace.author, trace.conversation_id = actor, conversation_id
    if rerun_of:
        # A copy of a customer's words is erased, and expires, with the original.
        trace.user_id, trace.copy_of = rerun_of.user_id, rerun_of
    return _route(trace, conversation, previous)


def _on_live(source: TraceSource) -> Trace:
    release = live_release()
    if release is None:
        raise Refused("no_release", _("Nothing is published yet. Import or create some skills."))
    return Trace(source=source, release_number=release.number, snapshot_id=release.snapshot_id)


def _route(trace: Trace, conversation: Conversation, previous: Decision | None) -> Trace:
    decision = route_once(trace.snapshot_id or "", conversation, previous)
    trace.key = str(uuid4())
    trace.hold(Exchange(conversation=conversation, decision=decision)).save()
    return trace


def _continued(last: Trace | None, conversation: Conversation) -> Decision | None:
    """The last decision, if this conversation is that one's with one more turn of the user's."""
    if last is None:
        return None
    before, now = (
        [each.content for each in c.messages if each.role == "user"]
        for c in (last.exchange.conversation, conversation)
    )
    return last.exchange.decision if now[:-1] == before else None


class _Releases:
    def __init__(self) -> None:
        self._keys = dict(Release.objects.values_list("number", "snapshot"))
        self._deployed = list(Deployment.objects.order_by("id").values_list("created", "release"))

    def snapshot_key(self, number: int | None, time: datetime) -> str | None:
        """Of the release named, or else of the one live then. Older traces get the first."""
        if number or not self._deployed:
            return self._keys.get(number or 0)
        place = bisect_right(self._deployed, time, key=lambda deployment: deployment[0])
        return self._keys[self._deployed[max(place - 1, 0)][1]]
