"""Test ideas, and a skill's checklist before launch."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.studies.ideas import accept_ideas, ask_for_ideas, require_setting
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Text, body_of
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import Shape, Tallied, reply
from skills_app.api.studies import StudyData, started, study_data
from skills_app.queries import lookup
from skills_app.queries.ideas import Offer, Setting, edition_holding, on_offer


class IdeasTaken(Body):
    ideas = serializers.DictField(
        child=Text(max_length=64), help_text="By key, each one's label. Empty takes it as offered."
    )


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


class SkillIdeas(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=IdeasData)
    def get(self, request: Request, name: str) -> Response:
        """The checklist before launch, and the ideas that are not yet cases."""
        offer, _setting = _offer(request, name)
        data = IdeasData(
            study=study_data(request, offer.study),
            checklist=[ChecklistLine.of(e, idea=e.idea and e.idea.key) for e in offer.lines],
            ideas=list(map(IdeaData.of, offer.all)),
        )
        return reply(data)

    @extend_schema(parameters=[AssistantQuery], request=None, responses={202: StudyData})
    def post(self, request: Request, name: str) -> Response:
        """Gathers paraphrases and near misses."""
        skill = lookup.skill(name)
        assistant = assistant_asked(request, edition_holding(skill), name)
        return started(ask_for_ideas(skill, assistant, actor=actor_of(request)))


class SkillIdeasTake(APIView):
    @extend_schema(parameters=[AssistantQuery], request=IdeasTaken, responses=Tallied)
    def post(self, request: Request, name: str) -> Response:
        """Adds ideas as cases. One that is no longer on offer is passed over."""
        offer, setting = _offer(request, name)
        labels = body_of(IdeasTaken, request)["ideas"]
        cases = [idea.case(labels[idea.key]) for idea in offer.all if idea.key in labels]
        return reply(Tallied(count=accept_ideas(cases, setting, actor=actor_of(request))))


def _offer(request: Request, name: str) -> tuple[Offer, Setting]:
    require_case_author(actor_of(request))
    skill = lookup.skill(name)
    setting = require_setting(skill, assistant_asked(request, edition_holding(skill), name))
    return on_offer(skill, setting), setting
