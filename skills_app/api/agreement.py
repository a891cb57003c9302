"""How well an assistant's tests stand for it, and setting it up from its conversations."""

from typing import Any, get_args

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.assistants import no_such_assistant
from skills_app.actions.traffic.agreement import measure_agreement
from skills_app.actions.traffic.set_up import propose_set_up, set_up
from skills_app.analysis.agreement import Agreement
from skills_app.analysis.assistants import Assistant
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.inputs import Body, Row, Text, body_of, query_of
from skills_app.api.shapes import Shape, reply
from skills_app.api.studies import StudyData, started, study_data
from skills_app.core.catalogue import ROUTER_BOUNDS, Way
from skills_app.models import Change
from skills_app.queries.agreement import agreement_under, as_set_up, studies_of, way_in_traffic

_WHOSE = "The change whose set-up is meant. By default, live's."


class SetUpQuery(serializers.Serializer[Any]):
    change = Row(Change, default=None, help_text=_WHOSE)


class Measuring(Body):
    change = Row(Change, default=None, help_text=_WHOSE)


class NewSetUp(Body):
    """Whatever is left out is as proposed."""

    way = serializers.ChoiceField(get_args(Way), required=False)
    model = serializers.CharField(required=False, allow_blank=True, **ROUTER_BOUNDS["model"])
    endpoint = serializers.CharField(
        required=False, allow_blank=True, help_text="The model server that runs the model."
    )
    system_prompt = Text(required=False, trim_whitespace=False)
    skills = serializers.ListField(child=serializers.CharField(), required=False, allow_null=True)


class AgreementState(Shape):
    agreement: Agreement | None
    """Null until this very set-up has been measured."""
    study: StudyData | None
    way: Way
    way_in_traffic: Way | None
    """If it differs from `way`, the assistant is not tested as it runs."""


class ProposedSetUp(Shape):
    decisions: int
    way: Way
    model: str
    endpoint: str
    """Empty unless it is known which server runs the model."""
    system_prompt: str
    skills: list[str] | None
    """Null is all of them."""
    is_prompt_altered: bool
    unknown_skills: list[str]
    not_shown: list[str]
    """The fields that its traces say nothing of, which are as live has them."""


class SetUpChange(Shape):
    change: int
    study: StudyData | None


class AssistantAgreement(APIView):
    @extend_schema(parameters=[SetUpQuery], responses=AgreementState)
    def get(self, request: Request, assistant: str) -> Response:
        """How often the test chose what the assistant chose, on its recent decisions."""
        tested = _tested(assistant, query_of(SetUpQuery, request)["change"])
        state = AgreementState(
            agreement=agreement_under(tested),
            study=study_data(request, studies_of(tested).first()),
            way=tested.way,
            way_in_traffic=way_in_traffic(assistant),
        )
        return reply(state)

    @extend_schema(request=Measuring, responses={202: StudyData})
    def post(self, request: Request, assistant: str) -> Response:
        """Measures it. With a chat model, that makes up to 200 calls."""
        change = body_of(Measuring, request)["change"]
        return started(measure_agreement(assistant, change, actor=actor_of(request)))


class AssistantSetUp(ForAdmins):
    @extend_schema(responses=ProposedSetUp)
    def get(self, request: Request, assistant: str) -> Response:
        """The way, model, prompt and skills that its conversations show."""
        return reply(ProposedSetUp.of(propose_set_up(assistant, actor=actor_of(request))))

    @extend_schema(request=NewSetUp, responses={201: SetUpChange})
    def post(self, request: Request, assistant: str) -> Response:
        """Opens a change with that set-up, and measures the agreement that it would give."""
        given, actor = body_of(NewSetUp, request), actor_of(request)
        found = propose_set_up(assistant, actor=actor)
        proposed = {name: getattr(found, name) for name in NewSetUp().get_fields()}
        change = set_up(assistant, actor=actor, **proposed | given)
        study = study_data(request, studies_of(_tested(assistant, change)).first())
        return reply(SetUpChange(change=change.pk, study=study), 201)


def _tested(assistant: str, change: Change | None) -> Assistant:
    if tested := as_set_up(assistant, change):
        return tested
    raise Http404(str(no_such_assistant(assistant)))
