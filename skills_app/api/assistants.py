"""The assistants that live has, and what a change does to them."""

from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes import assistants
from skills_app.actions.changes.first_way import state_way
from skills_app.analysis.agreement import Agreement
from skills_app.analysis.assistants import Assistant, Edition
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.changes import ChangeData, RouterFields, change_response
from skills_app.api.inputs import Body, Text, body_of
from skills_app.api.paging import PageQuery, listed
from skills_app.api.shapes import Shape, list_of, reply
from skills_app.core.catalogue import RouterSettings, Way
from skills_app.queries import lookup
from skills_app.queries.agreement import agreement_of
from skills_app.queries.catalogue import live_edition
from skills_app.queries.proposal import Proposal


class SomeRouterFields(RouterFields):
    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        fields = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields


class WayFields(Body):
    way = serializers.ChoiceField(
        get_args(Way), help_text="`tools`: its own model chooses. `route`: the console does."
    )


class AssistantFields(WayFields):
    title = Text(required=False, max_length=200)
    skills = serializers.ListField(
        child=serializers.CharField(), required=False, allow_null=True, help_text="Null for all."
    )
    router = SomeRouterFields(required=False)


class AssistantData(Shape):
    name: str
    title: str
    way: Way
    skills: list[str] | None
    """Null if it has them all."""
    router: RouterSettings


class LiveAssistant(AssistantData):
    agreement: Agreement | None
    """How often the test chose what the assistant chose. Null until that is measured."""


class WayOutcome(Shape):
    change: int | None
    """The change in which the new way waits for review, if it has to."""


class Assistants(APIView):
    @extend_schema(
        operation_id="assistants_list", parameters=[PageQuery], responses=list_of(LiveAssistant)
    )
    def get(self, request: Request) -> Response:
        """As live has them, with `main` first."""
        live = live_edition()
        return listed(request, live.assistants, lambda each: _live(each, live))


class OneAssistant(APIView):
    @extend_schema(responses=LiveAssistant)
    def get(self, request: Request, assistant: str) -> Response:
        live = live_edition()
        return reply(_live(lookup.assistant(live, assistant), live))


class MainWay(ForAdmins):
    @extend_schema(request=WayFields, responses=WayOutcome)
    def put(self, request: Request) -> Response:
        """Says how `main` chooses a skill. Before the first release, that needs no change."""
        change = state_way(actor=actor_of(request), **body_of(WayFields, request))
        return reply(WayOutcome(change=change.pk if change else None))


class ChangeAssistant(APIView):
    @extend_schema(responses=AssistantData)
    def get(self, request: Request, pk: int, assistant: str) -> Response:
        """As it would be after the change."""
        edition = Proposal(lookup.change(pk)).candidate
        found = lookup.assistant(edition, assistant)
        return reply(AssistantData.of(found, skills=_skills(found, edition)))

    @extend_schema(request=AssistantFields, responses=ChangeData)
    def put(self, request: Request, pk: int, assistant: str) -> Response:
        """Adds or alters it. Fields left out keep their values, in `router` too.

        Only an admin can set a model, a server, request fields or the embedder.
        """
        change, given = lookup.change(pk), body_of(AssistantFields, request)
        assistants.set_assistant(change, assistant, actor=actor_of(request), **given)
        return change_response(change)

    @extend_schema(responses=ChangeData)
    def delete(self, request: Request, pk: int, assistant: str) -> Response:
        """Proposes removing it. `main` stays."""
        change = lookup.change(pk)
        assistants.remove_assistant(change, assistant, actor=actor_of(request))
        return change_response(change)


class ChangeAssistantDrop(APIView):
    @extend_schema(request=None, responses=ChangeData)
    def post(self, request: Request, pk: int, assistant: str) -> Response:
        """Takes what the change does to the assistant out of it."""
        change = lookup.change(pk)
        assistants.drop_assistant_edit(change, assistant, actor=actor_of(request))
        return change_response(change)


def _live(assistant: Assistant, edition: Edition) -> LiveAssistant:
    skills, agreement = _skills(assistant, edition), agreement_of(assistant.name)
    return LiveAssistant.of(assistant, skills=skills, agreement=agreement)


def _skills(assistant: Assistant, edition: Edition) -> list[str] | None:
    """Without its retired skills."""
    held = edition.catalogue_for(assistant.name).by_name
    return None if assistant.skills is None else sorted(held)
