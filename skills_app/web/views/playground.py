"""Talking to live and to a draft, side by side."""

from typing import NamedTuple
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from skills_app.actions.labels import require_reporter
from skills_app.actions.traces import try_conversation
from skills_app.core.conversation import Conversation, Message
from skills_app.core.routing.replies import reply_to
from skills_app.models import OPEN, Change, Trace, TraceSource
from skills_app.queries.catalogue import live_release, snapshot
from skills_app.queries.inbox import begun_changes
from skills_app.web.forms.traces import MessageForm
from skills_app.web.http import Request, number, posted, refusals_shown_on


class Turn(NamedTuple):
    trace: Trace
    reply: str


def playground(request: Request) -> HttpResponse:
    require_reporter(request.user)
    drafts = begun_changes().filter(state__in=OPEN)
    change, live = drafts.filter(pk=number(request.GET.get("change"))).first(), live_release()
    talk = request.GET.get("talk", "")
    talk = talk if talk.isalnum() and len(talk) == 32 else uuid4().hex
    arms: list[Change | None] = [*([None] if live else []), *([change] if change else [])]
    turns = [_turns(request, talk, arm) for arm in arms]
    form = MessageForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            for arm, earlier in zip(arms, turns, strict=True):
                _say(request, form.cleaned_data["message"], talk, arm, earlier)
            query = urlencode({"talk": talk} | ({"change": change.pk} if change else {}))
            return redirect(f"{reverse('playground')}?{query}")
    context = {"form": form, "change": change, "drafts": drafts, "live": live, "arms": arms}
    return render(
        request, "traces/playground.html", context | {"rows": list(zip(*turns, strict=False))}
    )


def _turns(request: Request, talk: str, change: Change | None) -> list[Turn]:
    """Only one's own, since this page shows what was typed without masking it."""
    traces = Trace.objects.filter(
        source=TraceSource.PLAYGROUND, author=request.user, conversation_id=talk, change=change
    )
    return [
        Turn(
            each,
            reply_to(
                each.exchange.conversation, each.exchange.decision, snapshot(each.snapshot_id)
            ),
        )
        for each in traces.order_by("id")
    ]


def _say(
    request: Request, text: str, talk: str, change: Change | None, earlier: list[Turn]
) -> None:
    messages: tuple[Message, ...] = ()
    previous = None
    if earlier:
        last = earlier[-1].trace.exchange
        messages = (
            *last.conversation.messages,
            Message(role="assistant", content=earlier[-1].reply),
        )
        previous = last.decision
    conversation = Conversation(
        messages=(*messages, Message(role="user", content=text)), today=timezone.localdate()
    )
    try_conversation(
        conversation, change=change, conversation_id=talk, previous=previous, actor=request.user
    )
