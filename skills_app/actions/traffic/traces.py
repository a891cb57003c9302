"""Routing a conversation in the console, and recording its trace."""

from datetime import datetime
from uuid import NAMESPACE_OID, uuid4, uuid5

from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import no_such_assistant
from skills_app.actions.guards import Refused, require_reporter
from skills_app.actions.runs.runs import store_snapshot
from skills_app.actions.traffic.intake import on_staging, store_traces
from skills_app.core.catalogue import Way
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.routing.confirmation import CONFIRMED, after
from skills_app.core.trace import Exchange
from skills_app.models import Change, Release, Trace, TraceSource, User
from skills_app.models.traces import Sender
from skills_app.queries.catalogue import file_of, live_release
from skills_app.queries.deployments import release_for
from skills_app.queries.proposal import Proposal
from skills_app.routers.routers import route_once
from skills_app.wire.traces import Spoken


def route_for_runtime(
    spoken: Spoken,
    *,
    assistant: str,
    is_staging: bool = False,
    source: TraceSource = TraceSource.ROUTE,
    time: datetime | None = None,
) -> Trace:
    """Decides with the console's router, whatever the assistant's way. Staging joins no trial."""
    sender = Sender(assistant, is_staging)
    if staged := on_staging(sender):
        trace = Trace(source=source, change=staged[0], snapshot_id=staged[1], **sender.columns)
    else:
        release = live_release() if is_staging else release_for(spoken.conversation_id or "")
        trace = _on(release, sender, source)
    trace.time = time or trace.time
    trace.conversation_id, trace.user_id = spoken.conversation_id or "", spoken.user_id or ""
    conversation = spoken.conversation(timezone.localdate(trace.time))
    turns = Trace.objects.filter(
        source=trace.source, conversation_id=trace.conversation_id, **sender.columns
    )
    last = turns.filter(user_id=trace.user_id).first() if trace.conversation_id else None
    return _route(trace, conversation, _continued(last, conversation, trace.time), last)


def try_conversation(
    conversation: Conversation,
    *,
    assistant: str,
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
        catalogue = Proposal(change).candidate.catalogues.get(assistant)
        if catalogue is None:
            raise no_such_assistant(assistant)
        trace = Trace(source=TraceSource.PLAYGROUND, assistant=assistant, change=change)
        trace.snapshot_id = store_snapshot(catalogue)
    else:
        trace = _on(live_release(), Sender(assistant), TraceSource.PLAYGROUND)
    trace.author, trace.conversation_id = actor, conversation_id
    if rerun_of:
        # A copy of a customer's words is erased, and expires, with the original.
        trace.user_id, trace.copy_of = rerun_of.user_id, rerun_of
    return _route(trace, conversation, previous)


def _on(release: Release | None, sender: Sender, source: TraceSource) -> Trace:
    if release is None:
        raise Refused("no_release", _("Nothing is published yet. Import or create some skills."))
    file = file_of(release, sender.assistant)
    if file is None and (live := live_release()) and live != release:
        # An assistant that a trial removes goes on with live.
        return _on(live, sender, source)
    if file is None:
        raise no_such_assistant(sender.assistant)
    return Trace(
        source=source, release_number=release.number, snapshot_id=file.snapshot_id, **sender.columns
    )


def _route(
    trace: Trace, conversation: Conversation, previous: Decision | None, last: Trace | None = None
) -> Trace:
    way: Way | None = None if trace.source == TraceSource.PLAYGROUND else "route"
    decision = route_once(trace.snapshot_id or "", conversation, previous, way)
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
