"""Suggested wording for one skill within a change."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from skills_app.actions.guards import require_change_editor
from skills_app.actions.studies.suggestions import accept_wording, suggest_wording
from skills_app.analysis.suggestions.suggest import WordingSuggestion
from skills_app.core.catalogue import MAIN, Catalogue
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import SUGGESTION
from skills_app.queries.suggestions import Fit, fit_of
from skills_app.web.display.change_pages import change_context
from skills_app.web.display.diffs import Describer
from skills_app.web.http import Request, number

_RIVALS_NAMED = 2


def suggest(request: Request, pk: int, name: str) -> HttpResponse:
    change = lookup.change(pk)
    require_change_editor(change, request.user)
    skill = lookup.skill(name)
    if request.method == "POST":
        if "accept" not in request.POST:
            suggest_wording(change, skill, actor=request.user)
            return redirect("suggest", pk, name)
        accept_wording(change, skill, seen=number(request.POST["accept"]), actor=request.user)
        messages.success(
            request,
            _("The wording is in your draft. Reword it as you like, then compare it with live."),
        )
        return redirect("editor", pk, name)
    if not change.is_open:
        return redirect(change)
    proposal = Proposal(change)
    study, suggestion = SUGGESTION.latest(change, skill)
    context = change_context(request, proposal, "edit") | {
        "skill": skill,
        "study": study,
        "is_present": name in proposal.candidate.by_name,
        "model": proposal.candidate.catalogue_for(MAIN).router.model,
    }
    if suggestion and context["is_present"]:
        context |= _describe(
            suggestion, proposal.candidate.catalogue_for(MAIN), fit_of(suggestion, proposal, name)
        )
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
