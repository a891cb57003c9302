"""Suggested wording for one skill within a change."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from skills_app.actions.guards import require_change_editor
from skills_app.actions.studies.suggestions import accept_wording, suggest_wording
from skills_app.analysis.suggestions.suggest import WordingSuggestion
from skills_app.core.catalogue import Catalogue
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import SUGGESTION
from skills_app.queries.suggestions import Fit, fit_of
from skills_app.web.display.assistants import pick_assistant
from skills_app.web.display.change_pages import change_context
from skills_app.web.display.diffs import Describer
from skills_app.web.http import Request, number

_RIVALS_NAMED = 2


def suggest(request: Request, pk: int, name: str) -> HttpResponse:
    change = lookup.change(pk)
    require_change_editor(change, request.user)
    skill, proposal = lookup.skill(name), Proposal(change)
    picker = pick_assistant(request, proposal.candidate, name)
    if request.method == "POST":
        if "accept" not in request.POST:
            suggest_wording(change, skill, picker.name, actor=request.user)
            return redirect(request.get_full_path())
        accept_wording(change, skill, seen=number(request.POST["accept"]), actor=request.user)
        messages.success(
            request,
            _("The wording is in your draft. Reword it as you like, then compare it with live."),
        )
        return redirect(reverse("editor", args=[pk, name], query=request.GET))
    if not change.is_open:
        return redirect(change)
    catalogue = proposal.candidate.catalogue_for(picker.name)
    study, suggestion = SUGGESTION.latest(picker.name, change, skill)
    context = change_context(request, proposal, "edit") | {
        "skill": skill,
        "study": study,
        "picker": picker,
        "way": catalogue.way,
        "is_present": name in catalogue.by_name,
        "is_unassigned": name in proposal.candidate.by_name.keys() - catalogue.by_name.keys(),
        "model": catalogue.router.model,
    }
    if suggestion and context["is_present"]:
        context |= _describe(suggestion, catalogue, fit_of(suggestion, proposal, picker.name, name))
    return render(request, "suggestions/suggest.html", context)


def _describe(suggestion: WordingSuggestion, catalogue: Catalogue, fit: Fit) -> dict[str, Any]:
    outcome = suggestion.kept_aside
    can_accept = bool(suggestion.wording) and fit in (Fit.CURRENT, Fit.REST_CHANGED)
    return {
        "suggestion": suggestion,
        "outcome": outcome,
        "diffs": Describer().diff(suggestion.base, suggestion.definition),
        "rivals": [each for each in suggestion.rivals if each in catalogue.by_name][:_RIVALS_NAMED],
        "is_accepted": fit is Fit.ACCEPTED,
        "is_edited": fit is Fit.SKILL_EDITED,
        "is_stale": fit.is_stale,
        "can_accept": can_accept,
        "is_advised": can_accept and outcome.fixed >= outcome.broken,
    }
