"""Suggested wording, and ideas for cases."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.guards import Refused, require_change_editor
from skills_app.actions.studies.ideas import accept_ideas, ask_for_ideas
from skills_app.actions.studies.suggestions import accept_wording, suggest_wording
from skills_app.analysis.suggestions.suggest import Outcome
from skills_app.api.access import actor_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.inputs import Body, Text, body_of
from skills_app.api.shapes import Shape, Tallied, reply
from skills_app.api.studies import Studied, StudyData, StudySeen, started, study_data
from skills_app.core.skill import Wording
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.suggestions import Offer, on_offer, setting_of, wording_study


class IdeasTaken(Body):
    ideas = serializers.DictField(
        child=Text(max_length=64), help_text="By key, each one's label. Empty takes it as offered."
    )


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


class IdeaData(Shape):
    key: str
    kind: str
    message: str
    expected: str
    params: dict[str, Any] | None
    went_to: str


class ChecklistLine(Shape):
    check: str
    state: str
    about: str
    proof: str
    idea: str | None
    """The key of an idea that would cover it."""


class IdeasData(Shape):
    study: StudyData | None
    checklist: list[ChecklistLine]
    ideas: list[IdeaData]


class SkillSuggestion(APIView):
    @extend_schema(responses=WordingData)
    def get(self, request: Request, pk: int, name: str) -> Response:
        change, skill = lookup.change(pk), lookup.skill(name)
        require_change_editor(change, actor_of(request))
        study, found = wording_study(change, skill)
        result = found and SuggestedWording.of(
            found, chosen_on=_effect(found.chosen_on), kept_aside=_effect(found.kept_aside)
        )
        is_stale = bool(found and found.catalogue != Proposal(change).candidate.digest)
        return reply(WordingData(study=study_data(study), is_stale=is_stale, result=result))

    @extend_schema(request=None, responses={202: StudyData})
    def post(self, request: Request, pk: int, name: str) -> Response:
        """Looks for wording that puts the skill's mistakes right."""
        change, skill = lookup.change(pk), lookup.skill(name)
        return started(suggest_wording(change, skill, actor=actor_of(request)))


class SkillSuggestionTake(APIView):
    @extend_schema(request=StudySeen, responses=ChangeData)
    def post(self, request: Request, pk: int, name: str) -> Response:
        """Puts the suggested wording into the draft."""
        change, skill = lookup.change(pk), lookup.skill(name)
        seen = body_of(StudySeen, request)["study"]
        accept_wording(change, skill, seen=seen, actor=actor_of(request))
        return change_response(change)


class SkillIdeas(APIView):
    @extend_schema(responses=IdeasData)
    def get(self, request: Request, name: str) -> Response:
        """The checklist before launch, and the ideas that are not yet cases."""
        offer = _offer(request, name)
        data = IdeasData(
            study=study_data(offer.study),
            checklist=[ChecklistLine.of(e, idea=e.idea and e.idea.key) for e in offer.lines],
            ideas=list(map(IdeaData.of, offer.all)),
        )
        return reply(data)

    @extend_schema(request=None, responses={202: StudyData})
    def post(self, request: Request, name: str) -> Response:
        """Gathers paraphrases and near misses."""
        return started(ask_for_ideas(lookup.skill(name), actor=actor_of(request)))


class SkillIdeasTake(APIView):
    @extend_schema(request=IdeasTaken, responses=Tallied)
    def post(self, request: Request, name: str) -> Response:
        """Adds ideas as cases. One that is no longer on offer is passed over."""
        offered = _offer(request, name).all
        labels = body_of(IdeasTaken, request)["ideas"]
        cases = [idea.case(labels[idea.key]) for idea in offered if idea.key in labels]
        return reply(Tallied(count=accept_ideas(cases, actor=actor_of(request))))


def _offer(request: Request, name: str) -> Offer:
    require_case_author(actor_of(request))
    skill = lookup.skill(name)
    if (setting := setting_of(skill)) is None:
        raise Refused("absent", _("This skill is neither live nor in an open change."))
    return on_offer(skill, setting)


def _effect(outcome: Outcome) -> Effect:
    return Effect.of(outcome, moves=[move.model_dump(mode="json") for move in outcome.moves])
