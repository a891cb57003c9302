"""The editor's estimate of what an edit will move. Nothing is saved."""

from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from skills_app.actions.drafts import working_definition
from skills_app.actions.routers import embedder_for
from skills_app.actions.rules import require_change_editor
from skills_app.core import skill as core
from skills_app.core.catalogue import Catalogue
from skills_app.core.finding import ProviderError
from skills_app.models import Change, Skill
from skills_app.queries.advice import estimator_for
from skills_app.queries.overlaps import dismissed_pairs, pair_of
from skills_app.queries.proposal import Proposal
from skills_app.web.context import Labels
from skills_app.web.forms.definition import DefinitionForm
from skills_app.web.http import Request

_MOVES_SHOWN, _ALIKE_SHOWN = 6, 3


@require_POST
def likely_moves(request: Request, pk: int, name: str) -> HttpResponse:
    change, skill = get_object_or_404(Change, pk=pk), get_object_or_404(Skill, name=name)
    require_change_editor(change, request.user)
    saved, proposal = working_definition(change, skill), Proposal(change)
    form = DefinitionForm(request.POST, saved, Labels().titles)
    edited = core.Skill(name=name, definition=form.definition if form.is_valid() else saved)
    try:
        context = _estimate(proposal, edited)
    except ProviderError as error:
        context = {"failure": error.finding}
    return render(request, "editor/likely.html", context | {"skill": skill})


def _estimate(proposal: Proposal, edited: core.Skill) -> dict[str, Any]:
    estimator = estimator_for(proposal, edited.name, embedder_for)
    if estimator is None:
        return {}
    # Half-typed sentences are not worth a place in the cache.
    live = Catalogue(skills=tuple(s for s in proposal.live.skills if s.name == edited.name))
    moves, alike = estimator.moves(edited, embedder_for(proposal.candidate, store_only=live))
    dismissed = dismissed_pairs()
    taken = Counter(m.source for m in moves if m.effect < 0 and m.source != edited.name)
    return {
        "moves": moves[:_MOVES_SHOWN],
        "more": max(0, len(moves) - _MOVES_SHOWN),
        "fixed": sum(move.effect > 0 for move in moves),
        "broken": sum(move.effect < 0 for move in moves),
        "taken": taken.most_common(_ALIKE_SHOWN),
        "alike": [n for n in alike if pair_of(n, edited.name) not in dismissed][:_ALIKE_SHOWN],
        "model": proposal.candidate.router.model,
    }
