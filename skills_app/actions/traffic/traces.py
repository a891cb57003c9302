"""Routing a conversation in the console, and recording its trace."""

from datetime import datetime
from uuid import NAMESPACE_OID, uuid4, uuid5

from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, require_reporter
from skills_app.actions.runs.runs import store_snapshot
from skills_app.actions.traffic.intake import store_traces
from skills_app.core.catalogue import MAIN
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.routing.confirmation import CONFIRMED, after
from skills_app.core.trace import Exchange
from skills_app.models import Change, Release, Trace, TraceSource, User
from skills_app.queries.catalogue import live_release
from skills_app.queries.deployments import release_for
from skills_app.queries.proposal import Proposal
from skills_app.routers.routers import route_once
from skills_app.wire.traces import Spoken


def route_for_runtime(
    spoken: Spoken, *, source: TraceSource = TraceSource.ROUTE, time: datetime | None = None
) -> Trace:
    trace = _on(release_for(spoken.conversation_id or ""), source)
    trace.time = time or trace.time
    trace.conversation_id, trace.user_id = spoken.conversation_id or "", spoken.user_id or ""
    conversation = spoken.conversation(timezone.localdate(trace.time))
    turns = Trace.objects.filter(source=trace.source, conversation_id=trace.conversation_id)
    last = turns.filter(user_id=trace.user_id).first() if trace.conversation_id else None
    return _route(trace, conversation, _continued(last, conversation, trace.time), last)


def try_conversation(
    conversation: Conversation,
    *,
    change: Change | None,
    conversation_id: str = "",
    previous: Decision | None = None,
    rerun_of: Trace | None = None,
    actor: User,
) -> Trace:
    """Routes a conversation as a try, and keeps its trace.

    Against live, or against a change's draft.
    """
    require_reporter(actor)
    if change:
        key = store_snapshot(Proposal(change).candidate.catalogue_for(MAIN))
        trace = Trace(source=TraceSource.PLAYGROUND, snapshot_id=key, change=change)
    else:
        trace = _on(live_release(), TraceSource.PLAYGROUND)
    trace.author, trace.conversation_id = actor, conversation_id
    if rerun_of:
        # A copy of a customer's words is erased, and expires, with the original.
        trace.user_id, trace.copy_of = rerun_of.user_id, rerun_of
    return _route(trace, conversation, previous)


def _on(release: Release | None, source: TraceSource) -> Trace:
    if release is None:
        raise Refused("no_release", _("Nothing is published yet. Import or create some skills."))
    return Trace(source=source, release_number=release.number, snapshot_id=release.snapshot_id)


def _route(
    trace: Trace, conversation: Conversation, previous: Decision | None, last: Trace | None = None
) -> Trace:
    decision = route_once(trace.snapshot_id or "", conversation, previous)
    # Named for its question, so that of two yeses that arrive together only one is stored.
    trace.key = str(
        uuid5(NAMESPACE_OID, last.key) if last and CONFIRMED in decision.rules else uuid4()
    )
    if not store_traces([trace.hold(Exchange(conversation=conversation, decision=decision))]):
        return _route(trace, conversation, None)
    return trace


def _continued(last: Trace | None, conversation: Conversation, time: datetime) -> Decision | None:
    """The last decision, if this conversation is that one's with one more turn of the user's."""
    if last is None:
        return None
    before, now = (
        [each.content for each in c.messages if each.role == "user"]
        for c in (last.exchange.conversation, conversation)
    )
    return after(last.exchange.decision, time - last.time) if now[:-1] == before else None
