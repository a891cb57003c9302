"""A person's own conversation with live, or with a change's draft."""

from typing import NamedTuple

from django.utils import timezone

from skills_app.actions.traffic.traces import try_conversation
from skills_app.core.conversation import Conversation, Message
from skills_app.core.routing.confirmation import after
from skills_app.core.routing.replies import reply_to
from skills_app.models import Change, Trace, TraceSource, User
from skills_app.queries.catalogue import snapshot
from skills_app.queries.tallies import day_at


class Turn(NamedTuple):
    trace: Trace
    reply: str


def turns_of(talk: str, assistant: str, change: Change | None, user: User) -> list[Turn]:
    """The turns of a talk in the playground.

    Only one's own, since what was typed is shown without masking it.
    """
    traces = Trace.objects.filter(
        source=TraceSource.PLAYGROUND,
        author=user,
        conversation_id=talk,
        assistant=assistant,
        change=change,
    )
    return [_turn(each) for each in traces.order_by("id")]


def take_turn(text: str, talk: str, assistant: str, change: Change | None, *, actor: User) -> Turn:
    messages: tuple[Message, ...] = ()
    previous = None
    if earlier := turns_of(talk, assistant, change, actor):
        last, reply = earlier[-1].trace.exchange, earlier[-1].reply
        messages = (*last.conversation.messages, Message(role="assistant", content=reply))
        previous = after(last.decision, timezone.now() - earlier[-1].trace.time)
    # The console's day, since the reader's own time zone must not change a prompt.
    today = day_at(timezone.now())
    messages += (Message(role="user", content=text),)
    conversation = Conversation(messages=messages, today=today)
    return _turn(
        try_conversation(
            conversation,
            assistant=assistant,
            change=change,
            conversation_id=talk,
            previous=previous,
            actor=actor,
        )
    )


def _turn(trace: Trace) -> Turn:
    said, then = trace.exchange, snapshot(trace.snapshot_id)
    return Turn(trace, reply_to(said.conversation, said.decision, then))
