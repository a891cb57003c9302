"""An admin's settings: keys and the console's rules."""

from datetime import datetime

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from skills_app.actions.admin import setup
from skills_app.api.access import ForAdmins, actor_of, key_of
from skills_app.api.inputs import Body, ModelBody, Named, body_of, filled
from skills_app.api.keys import require_scope
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Shape, Username, list_of, reply
from skills_app.core.catalogue import MAIN
from skills_app.models import ApiKey, Console, Scope, User
from skills_app.models.people import COMMAND_LINE
from skills_app.models.setup import DEFAULT_SCOPES
from skills_app.queries import lookup
from skills_app.queries.reviewers import rules_in_force
from skills_app.queries.setup import key_for, keys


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
    assistant = serializers.CharField(default=MAIN, max_length=64)
    staging = serializers.BooleanField(
        source="is_staging", default=False, help_text="It is served the change on staging."
    )

    def validate_user(self, user: User | None) -> User | None:
        if user and user.username == COMMAND_LINE:
            raise serializers.ValidationError(_("A key has to act as a person."))
        return user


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
    assistant: str
    staging: bool
    revoked: bool
    created: datetime


class MadeKey(KeyData):
    key: str
    """It is not stored, and cannot be shown again."""


class Keys(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(KeyData))
    def get(self, request: Request) -> Response:
        return paged(request, keys(), ("-id",), _key)

    @extend_schema(request=NewKey, responses={201: MadeKey})
    def post(self, request: Request) -> Response:
        """A key can give only the scopes that it has itself."""
        given = body_of(NewKey, request)
        for scope in given["scopes"]:
            require_scope(key_of(request), Scope(scope))
        secret = setup.create_key(actor=actor_of(request), **given)
        return reply(MadeKey.of(key_for(secret), key=secret, staging=given["is_staging"]), 201)


class KeyRevoke(ForAdmins):
    @extend_schema(request=None, responses=KeyData)
    def post(self, request: Request, pk: int) -> Response:
        setup.revoke_key(key := lookup.key(pk), actor=actor_of(request))
        return reply(_key(key))


class Rules(ForAdmins):
    @extend_schema(responses=RulesData)
    def get(self, request: Request) -> Response:
        return reply(RulesData.of(rules_in_force()))

    @extend_schema(request=RulesFields, responses=RulesData)
    def patch(self, request: Request) -> Response:
        rules = RulesData.of(filled(rules_in_force(), RulesFields, request))
        setup.set_rules(actor=actor_of(request), **dict(rules))
        return reply(rules)


def _key(key: ApiKey) -> KeyData:
    return KeyData.of(key, staging=key.is_staging)
