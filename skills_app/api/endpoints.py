"""Model servers, and the replies that are saved from them."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from skills_app.actions.admin import endpoints as servers
from skills_app.actions.admin.connection import try_connection
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.inputs import Body, ModelBody, body_of, filled
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Shape, Tallied, list_of, reply
from skills_app.core.catalogue import MAIN
from skills_app.core.decision import Decision
from skills_app.i18n import say
from skills_app.models import Endpoint
from skills_app.providers.server import Api
from skills_app.queries import lookup
from skills_app.queries.setup import endpoints, saved_reply_count


class EndpointFields(ModelBody):
    request_fields = serializers.DictField(required=False)

    class Meta:
        model = Endpoint
        exclude = ["id"]


class TriedEndpoint(EndpointFields):
    name = serializers.SlugField(default="untitled", max_length=50)


class UseFields(Body):
    assistant = serializers.CharField(default=MAIN, max_length=64)


class EndpointData(Shape):
    name: str
    base_url: str
    key_variable: str
    api: Api
    model: str
    style: str
    timeout: int
    retries: int
    concurrency: int
    request_fields: dict[str, Any]


class ConnectionData(Shape):
    failure: str | None
    api: Api | None
    """The one that worked. Save the server with it."""
    decision: Decision
    """A working model calls the one skill that it is shown."""


class Endpoints(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(EndpointData))
    def get(self, request: Request) -> Response:
        return paged(request, endpoints(), ("name",), EndpointData.of)

    @extend_schema(request=EndpointFields, responses={201: EndpointData})
    def post(self, request: Request) -> Response:
        """A server's key stays in the environment: `key_variable` is that variable's name."""
        endpoint = filled(Endpoint(), EndpointFields, request)
        return reply(EndpointData.of(servers.save_endpoint(endpoint, actor=actor_of(request))), 201)


class OneEndpoint(ForAdmins):
    @extend_schema(responses=EndpointData)
    def get(self, request: Request, name: str) -> Response:
        return reply(EndpointData.of(lookup.endpoint_named(name)))

    @extend_schema(request=EndpointFields, responses=EndpointData)
    def patch(self, request: Request, name: str) -> Response:
        """The address of a server that a release uses cannot change."""
        endpoint = filled(lookup.endpoint_named(name), EndpointFields, request)
        if endpoint.name != name:
            raise serializers.ValidationError({"name": _("Releases refer to it, so it is fixed.")})
        return reply(EndpointData.of(servers.save_endpoint(endpoint, actor=actor_of(request))))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Only one that no release or open change names."""
        servers.delete_endpoint(lookup.endpoint_named(name), actor=actor_of(request))
        return Response(status=204)


class ConnectionTests(ForAdmins):
    @extend_schema(request=TriedEndpoint, responses=ConnectionData)
    def post(self, request: Request) -> Response:
        """Finds which API a model server speaks, with a short conversation. Nothing is saved."""
        endpoint = Endpoint(**body_of(TriedEndpoint, request))
        endpoint.clean_fields()
        decision, api = try_connection(endpoint, actor=actor_of(request))
        failure = say(decision.error) if decision.error else None
        return reply(
            ConnectionData(failure=failure, api=None if failure else api, decision=decision)
        )


class EndpointUse(ForAdmins):
    @extend_schema(request=UseFields, responses={201: ChangeData})
    def post(self, request: Request, name: str) -> Response:
        """Opens a change that routes with this server's model."""
        endpoint = lookup.endpoint_named(name)
        assistant = body_of(UseFields, request)["assistant"]
        change = servers.use_endpoint(endpoint, assistant, actor=actor_of(request))
        return change_response(change, 201)


class Replies(ForAdmins):
    @extend_schema(responses=Tallied)
    def get(self, request: Request) -> Response:
        """How many model replies are saved."""
        return reply(Tallied(count=saved_reply_count()))

    @extend_schema(responses=Tallied)
    def delete(self, request: Request) -> Response:
        """Forgets them, for when a model has changed behind its name."""
        return reply(Tallied(count=servers.drop_replies(actor=actor_of(request))))
