"""Tuning a change's router: suggested settings, and two models or wordings side by side."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.runs.runs import require_comparer
from skills_app.actions.studies import tuning
from skills_app.analysis.tuning.contest import usual_sides
from skills_app.analysis.tuning.settings import is_tunable
from skills_app.models import Change
from skills_app.queries import lookup
from skills_app.queries.access import is_admin
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import CONTEST, TUNING
from skills_app.queries.tuning import Tunable
from skills_app.web.display.assistants import Picker, pick_assistant
from skills_app.web.display.change_pages import change_context
from skills_app.web.display.contest import describe_contest
from skills_app.web.display.tuning import describe_suggestion
from skills_app.web.forms.tuning import ContestForm
from skills_app.web.http import Request, number, posted, refusals_shown_on


def tuning_page(request: Request, pk: int) -> HttpResponse:
    picker, tunable = _picked(request, change := lookup.change(pk))
    if request.method == "POST":
        tuning.start_tuning(change, picker.name, actor=request.user)
        return redirect(request.get_full_path())
    catalogue = tunable.catalogue
    if not is_tunable(catalogue):
        return redirect(reverse("contest", args=[pk], query=request.GET))
    study, found = TUNING.latest(picker.name, change)
    choosing, aside = tunable.sizes
    context: dict[str, Any] = change_context(request, tunable.proposal, "edit") | {
        "picker": picker,
        "is_tunable": is_tunable(catalogue),
        "study": study,
        "too_few": tunable.obstacle,
        "choosing": choosing,
        "aside": aside,
        "calls": choosing + 2 * aside if catalogue.router.model else 0,
    }
    if found:
        context |= describe_suggestion(found) | {
            "is_stale": tunable.is_stale(found),
            "is_taken": catalogue.router == found.settings,
        }
    return render(request, "tuning/settings.html", context)


@require_POST
def take_suggestion(request: Request, pk: int) -> HttpResponse:
    change = lookup.change(pk)
    tuning.take_suggestion(change, seen=number(request.POST.get("study")), actor=request.user)
    return _taken(request, change)


def contest_page(request: Request, pk: int) -> HttpResponse:
    change, user = lookup.change(pk), request.user
    if request.method == "POST":
        require_comparer(change, user)
    picker, tunable = _picked(request, change)
    study, found = CONTEST.latest(picker.name, change)
    catalogue, choosers = tunable.catalogue, tunable.choosers_for(user)
    last = CONTEST.options_of(study).sides if study else None
    sides = last or usual_sides(catalogue, list(choosers.values()))
    form = ContestForm(posted(request), choosers, sides, is_admin=is_admin(user))
    if form.is_valid():
        with refusals_shown_on(form):
            a, b, afresh = form.side("a"), form.side("b"), form.cleaned_data["afresh"]
            tuning.start_contest(change, picker.name, a, b, afresh=afresh, actor=user)
            return redirect(request.get_full_path())
    context: dict[str, Any] = change_context(request, tunable.proposal, "edit") | {
        "picker": picker,
        "is_tunable": is_tunable(catalogue),
        "study": study,
        "form": form,
        "has_model": any(side.model for side in choosers.values()),
        "cases": sum(tunable.sizes),
        "plain": sum(bool(skill.definition.plain_description) for skill in catalogue.skills),
        "skills": len(catalogue.skills),
    }
    if found:
        context |= describe_contest(request, catalogue, found) | {
            "is_stale": tunable.is_stale(found)
        }
    return render(request, "tuning/contest.html", context)


@require_POST
def take_side(request: Request, pk: int) -> HttpResponse:
    change, seen = lookup.change(pk), number(request.POST.get("study"))
    tuning.take_side(change, seen=seen, second=request.POST.get("side") == "b", actor=request.user)
    return _taken(request, change)


def _picked(request: Request, change: Change) -> tuple[Picker, Tunable]:
    proposal = Proposal(change)
    picker = pick_assistant(request, proposal.candidate)
    return picker, Tunable(proposal, picker.name)


def _taken(request: Request, change: Change) -> HttpResponse:
    messages.success(
        request,
        _("The settings are in this change. They go live once it is reviewed and published."),
    )
    return redirect(change)
