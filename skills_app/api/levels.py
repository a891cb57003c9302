"""Permission levels: what a skill may do."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.levels import delete_level, save_level
from skills_app.actions.guards import require_admin
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.inputs import ModelBody, filled
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Shape, list_of, reply
from skills_app.models import PermissionLevel
from skills_app.queries import lookup
from skills_app.queries.catalogue import level_rows


class LevelFields(ModelBody):
    rank = serializers.IntegerField(min_value=-(2**31), max_value=2**31 - 1)
    approvals = serializers.IntegerField(min_value=1, max_value=10)

    class Meta:
        model = PermissionLevel
        exclude = ["id"]


class LevelData(Shape):
    key: str
    name: str
    """Empty for a standard level."""
    rank: int
    approvals: int
    confirm: bool
    allow_guesses: bool
    change: int | None = None
    """The change in which the new rules wait for review."""


class Levels(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(LevelData))
    def get(self, request: Request) -> Response:
        """The least risky first."""
        return paged(request, level_rows(), ("rank", "key"), LevelData.of)

    @extend_schema(request=LevelFields, responses={201: LevelData})
    def post(self, request: Request) -> Response:
        require_admin(actor := actor_of(request))
        save_level(level := filled(PermissionLevel(), LevelFields, request), actor=actor)
        return reply(LevelData.of(level), 201)


class OneLevel(ForAdmins):
    @extend_schema(request=LevelFields, responses={200: LevelData, 202: LevelData})
    def patch(self, request: Request, key: str) -> Response:
        """New rules for a level that a live skill has wait in `change`, and answer 202."""
        level = filled(lookup.level_named(key), LevelFields, request)
        if change := save_level(level, actor=actor_of(request)):
            return reply(LevelData.of(level, change=change.pk), 202)
        return reply(LevelData.of(level))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Only one that no version or draft has."""
        delete_level(lookup.level_named(key), actor=actor_of(request))
        return Response(status=204)
