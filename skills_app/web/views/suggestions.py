"""Suggested wording for one skill within a change."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from skills_app.actions.guards import require_change_editor
from skills_app.actions.studies.suggestions import accept_wording, suggest_wording
from skills_app.analysis.suggestions.suggest import Suggestion
from skills_app.core.catalogue import Catalogue
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.suggestions import wording_study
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
    study, suggestion = wording_study(change, skill)
    context = change_context(request, proposal, "edit") | {
        "skill": skill,
        "study": study,
        "is_present": name in proposal.candidate.by_name,
        "model": proposal.candidate.router.model,
    }
    if suggestion and context["is_present"]:
        context |= _describe(suggestion, proposal.candidate, name)
    return render(request, "suggestions/suggest.html", context)


def _describe(suggestion: Suggestion, catalogue: Catalogue, name: str) -> dict[str, Any]:
    now, outcome = catalogue.by_name[name].definition.digest, suggestion.kept_aside
    is_edited = now != suggestion.base.digest
    is_accepted = is_edited and now == suggestion.definition.digest
    can_accept = bool(suggestion.wording) and not is_edited
    return {
        "suggestion": suggestion,
        "outcome": outcome,
        "diffs": Describer().diff(suggestion.base, suggestion.definition),
        "rivals": [each for each in suggestion.rivals if each in catalogue.by_name][:_RIVALS_NAMED],
        "is_accepted": is_accepted,
        "is_edited": is_edited and not is_accepted,
        "is_stale": not is_edited and suggestion.catalogue != catalogue.digest,
        "can_accept": can_accept,
        "is_advised": can_accept and outcome.fixed >= outcome.broken,
    }
