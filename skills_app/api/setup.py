"""An admin's settings: model servers, keys, the reply cache and the console's rules."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from skills_app.actions.admin import setup
from skills_app.actions.admin.connection import try_connection
from skills_app.api.access import ForAdmins, actor_of, key_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.inputs import Body, ModelBody, Named, body_of, filled
from skills_app.api.keys import require_scope
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Shape, Tallied, Username, list_of, reply
from skills_app.core.decision import Decision
from skills_app.i18n import say
from skills_app.models import Console, Endpoint, Scope, User
from skills_app.models.people import COMMAND_LINE
from skills_app.models.setup import DEFAULT_SCOPES
from skills_app.queries import lookup
from skills_app.queries.reviewers import rules_in_force
from skills_app.queries.setup import endpoints, key_for, keys, saved_reply_count


class EndpointFields(ModelBody):
    request_fields = serializers.DictField(required=False)

    class Meta:
        model = Endpoint
        exclude = ["id"]


class TriedEndpoint(EndpointFields):
    name = serializers.SlugField(default="untitled", max_length=50)


class RulesFields(ModelBody):
    class Meta:
        model = Console
        fields = ["one_person", "retention_days"]


class NewKey(Body):
    name = serializers.CharField(max_length=200)
    scopes = serializers.ListField(
        child=serializers.ChoiceField(Scope.values),
        min_length=1,
        default=[scope.value for scope in DEFAULT_SCOPES],
    )
    user = Named(User, "username", default=None, help_text="Whom a `manage` key acts as.")

    def validate_user(self, user: User | None) -> User | None:
        if user and user.username == COMMAND_LINE:
            raise serializers.ValidationError(_("A key has to act as a person."))
        return user


class EndpointData(Shape):
    name: str
    base_url: str
    key_variable: str
    model: str
    style: str
    timeout: int
    retries: int
    concurrency: int
    request_fields: dict[str, Any]


class RulesData(Shape):
    one_person: bool
    """Whether the only person here may approve their own changes."""
    retention_days: int | None


class KeyData(Shape):
    id: int
    name: str
    hint: str
    scopes: list[str]
    user: Username | None
    revoked: bool
    created: datetime


class MadeKey(KeyData):
    key: str
    """It is not stored, and cannot be shown again."""


class ConnectionData(Shape):
    failure: str | None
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
        return reply(EndpointData.of(setup.save_endpoint(endpoint, actor=actor_of(request))), 201)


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
        return reply(EndpointData.of(setup.save_endpoint(endpoint, actor=actor_of(request))))


class ConnectionTests(ForAdmins):
    @extend_schema(request=TriedEndpoint, responses=ConnectionData)
    def post(self, request: Request) -> Response:
        """Sends one small request to a model server. Nothing is saved."""
        endpoint = Endpoint(**body_of(TriedEndpoint, request))
        endpoint.clean_fields()
        decision = try_connection(endpoint, actor=actor_of(request))
        failure = say(decision.error) if decision.error else None
        return reply(ConnectionData(failure=failure, decision=decision))


class EndpointUse(ForAdmins):
    @extend_schema(request=None, responses={201: ChangeData})
    def post(self, request: Request, name: str) -> Response:
        """Opens a change that routes with this server's model."""
        endpoint = lookup.endpoint_named(name)
        return change_response(setup.use_endpoint(endpoint, actor=actor_of(request)), 201)


class Replies(ForAdmins):
    @extend_schema(responses=Tallied)
    def get(self, request: Request) -> Response:
        """How many model replies are saved."""
        return reply(Tallied(count=saved_reply_count()))

    @extend_schema(responses=Tallied)
    def delete(self, request: Request) -> Response:
        """Forgets them, for when a model has changed behind its name."""
        return reply(Tallied(count=setup.drop_replies(actor=actor_of(request))))


class Keys(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(KeyData))
    def get(self, request: Request) -> Response:
        return paged(request, keys(), ("-id",), KeyData.of)

    @extend_schema(request=NewKey, responses={201: MadeKey})
    def post(self, request: Request) -> Response:
        """A key can give only the scopes that it has itself."""
        given = body_of(NewKey, request)
        for scope in given["scopes"]:
            require_scope(key_of(request), Scope(scope))
        secret = setup.create_key(actor=actor_of(request), **given)
        return reply(MadeKey.of(key_for(secret), key=secret), 201)


class KeyRevoke(ForAdmins):
    @extend_schema(request=None, responses=KeyData)
    def post(self, request: Request, pk: int) -> Response:
        setup.revoke_key(key := lookup.key(pk), actor=actor_of(request))
        return reply(KeyData.of(key))


class Rules(ForAdmins):
    @extend_schema(responses=RulesData)
    def get(self, request: Request) -> Response:
        return reply(RulesData.of(rules_in_force()))

    @extend_schema(request=RulesFields, responses=RulesData)
    def patch(self, request: Request) -> Response:
        rules = RulesData.of(filled(rules_in_force(), RulesFields, request))
        setup.set_rules(actor=actor_of(request), **dict(rules))
        return reply(rules)
