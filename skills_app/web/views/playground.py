"""Talking to live and to a draft, side by side."""

from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_reporter
from skills_app.actions.traffic.playground import Talk, give_results, take_turn
from skills_app.actions.traffic.traces import try_again
from skills_app.analysis.assistants import Edition
from skills_app.models import Change
from skills_app.queries import lookup
from skills_app.queries.catalogue import edition_of, live_release
from skills_app.queries.changes import open_changes
from skills_app.queries.playground import turns_of
from skills_app.queries.proposal import Proposal
from skills_app.web.display.assistants import pick_assistant
from skills_app.web.display.playground import Column, details_of, heading_of, rows_of
from skills_app.web.forms.playground import ResultsForm
from skills_app.web.forms.traces import MessageForm
from skills_app.web.http import Request, number, posted, refusals_shown_on


def playground(request: Request) -> HttpResponse:
    require_reporter(user := request.user)
    change, live = lookup.change_or_none(number(request.GET.get("change"))), live_release()
    talk = request.GET.get("talk", "")
    talk = talk if talk.isalnum() and len(talk) == 32 else uuid4().hex
    draft = Proposal(change).candidate if change and change.is_open else None
    # Live's assistants, and then any that the change adds.
    served = edition_of(live)
    added = [a for a in draft.assistants if not served.assistant(a.name)] if draft else []
    picker = pick_assistant(request, Edition(assistants=(*served.assistants, *added)))

    def column(arm: Change | None) -> Column:
        return Column(arm, turns_of(talk, picker.name, arm, user))

    columns = [column(None)] if live and served.assistant(picker.name) else []
    # A change that has closed keeps its column for as long as this talk lasts.
    if change and ((beside := column(change)).turns or (draft and draft.assistant(picker.name))):
        columns.append(beside)
    talking = [each for each in columns if each.is_open]
    waiting = [c.turns[-1] for c in talking if c.turns and c.turns[-1].takes_results]
    is_giving = "steps" in request.POST
    form = MessageForm(None if is_giving else posted(request))
    results = ResultsForm(request.POST if is_giving else None, waiting)
    query = {"talk": talk, "assistant": picker.name} | ({"change": change.pk} if change else {})
    onward = f"{reverse('playground')}?{urlencode(query)}"
    if form.is_valid():
        with refusals_shown_on(form):
            for each in talking:
                take_turn(form.cleaned_data["message"], talk, picker.name, each.change, actor=user)
            return redirect(onward)
    if results.is_valid():
        with refusals_shown_on(results):
            for turn in waiting:
                its = Talk(talk, picker.name, turn.trace.change)
                give_results(results.given_for(turn), its, turn.trace.pk, actor=user)
            return redirect(onward)
    own = served.assistant(picker.name)
    context = {
        "form": form,
        "results": results,
        "asked": [(each, details_of(each.call, each.turns[0])) for each in results.asked],
        "goes_on": any(turn.has_model for turn in waiting),
        "change": change,
        "drafts": open_changes(),
        "picker": picker,
        "stands_in": own is not None and own.way == "tools" and not own.router.model,
        "headings": [heading_of(each.change, live.number if live else None) for each in columns],
        "rows": rows_of(columns),
    }
    return render(request, "traces/playground.html", context)


@require_POST
def run_again(request: Request, pk: int) -> HttpResponse:
    require_reporter(request.user)
    change = lookup.change_or_none(number(request.POST.get("change")))
    return redirect(try_again(lookup.trace(pk), change, actor=request.user))
