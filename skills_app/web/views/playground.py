"""Talking to live and to a draft, side by side."""

from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from skills_app.actions.guards import require_reporter
from skills_app.actions.traffic.playground import take_turn, turns_of
from skills_app.models import Change
from skills_app.queries.catalogue import live_release
from skills_app.queries.changes import open_change_or_none, open_changes
from skills_app.web.forms.traces import MessageForm
from skills_app.web.http import Request, number, posted, refusals_shown_on


def playground(request: Request) -> HttpResponse:
    require_reporter(request.user)
    drafts = open_changes()
    change, live = open_change_or_none(number(request.GET.get("change"))), live_release()
    talk = request.GET.get("talk", "")
    talk = talk if talk.isalnum() and len(talk) == 32 else uuid4().hex
    arms: list[Change | None] = [*([None] if live else []), *([change] if change else [])]
    turns = [turns_of(talk, arm, request.user) for arm in arms]
    form = MessageForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            for arm in arms:
                take_turn(form.cleaned_data["message"], talk, arm, actor=request.user)
            query = urlencode({"talk": talk} | ({"change": change.pk} if change else {}))
            return redirect(f"{reverse('playground')}?{query}")
    context = {"form": form, "change": change, "drafts": drafts, "live": live, "arms": arms}
    return render(
        request, "traces/playground.html", context | {"rows": list(zip(*turns, strict=False))}
    )
