"""Suggested wording for one skill within a change."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.guards import require_change_editor
from skills_app.actions.studies.suggestions import accept_wording, suggest_wording
from skills_app.analysis.suggestions.suggest import Outcome
from skills_app.api.access import actor_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.inputs import body_of
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import Shape, reply
from skills_app.api.studies import Studied, StudyData, StudySeen, started, study_data
from skills_app.core.skill import Wording
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import SUGGESTION
from skills_app.queries.suggestions import fit_of


class Effect(Shape):
    verdict: str
    fixed: int
    broken: int
    moves: list[dict[str, Any]]
    """Each `case`, with its `movement`, `source` and `target`."""


class SuggestedWording(Shape):
    wording: Wording | None
    """Null when nothing that was tried helped."""
    model: str
    mistakes: int
    rivals: list[str]
    chosen_on: Effect
    kept_aside: Effect
    """On cases that played no part in choosing it."""


class WordingData(Studied):
    result: SuggestedWording | None


class SkillSuggestion(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=WordingData)
    def get(self, request: Request, pk: int, name: str) -> Response:
        change, skill = lookup.change(pk), lookup.skill(name)
        require_change_editor(change, actor_of(request))
        proposal = Proposal(change)
        assistant = assistant_asked(request, proposal.candidate, name)
        study, found = SUGGESTION.latest(assistant, change, skill)
        result = found and SuggestedWording.of(
            found, chosen_on=_effect(found.chosen_on), kept_aside=_effect(found.kept_aside)
        )
        is_stale = bool(found and fit_of(found, proposal, assistant, name).is_stale)
        return reply(
            WordingData(study=study_data(request, study), is_stale=is_stale, result=result)
        )

    @extend_schema(parameters=[AssistantQuery], request=None, responses={202: StudyData})
    def post(self, request: Request, pk: int, name: str) -> Response:
        """Looks for wording that puts the skill's mistakes right."""
        change, skill = lookup.change(pk), lookup.skill(name)
        assistant = assistant_asked(request, Proposal(change).candidate, name)
        return started(suggest_wording(change, skill, assistant, actor=actor_of(request)))


class SkillSuggestionTake(APIView):
    @extend_schema(request=StudySeen, responses=ChangeData)
    def post(self, request: Request, pk: int, name: str) -> Response:
        """Puts the suggested wording into the draft."""
        change, skill = lookup.change(pk), lookup.skill(name)
        seen = body_of(StudySeen, request)["study"]
        accept_wording(change, skill, seen=seen, actor=actor_of(request))
        return change_response(change)


def _effect(outcome: Outcome) -> Effect:
    return Effect.of(outcome, moves=[move.model_dump(mode="json") for move in outcome.moves])
