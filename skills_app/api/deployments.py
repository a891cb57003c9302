"""What has been released, which release is served, and rolling back."""

from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.releases.publish import roll_back
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Text, body_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.releases import RecipientQuery, assistant_of, find_release, not_in
from skills_app.api.shapes import Shape, Username, list_of, reply
from skills_app.core.catalogue import RouterSettings
from skills_app.models import Deployment
from skills_app.queries.catalogue import edition_of, release_headings
from skills_app.queries.deployments import (
    changes_released_in,
    current_deployment,
    deployments,
    first_served,
)


class RollBackRequest(serializers.Serializer[Any]):
    reason = Text(allow_blank=False)
    live = serializers.IntegerField(help_text="The live release, which is to be undone.")


class Reason(Body):
    reason = Text(allow_blank=False)


class ReleaseHeading(Shape):
    number: int
    title: str
    author: Username
    created: datetime
    one_person: bool


class ReleaseData(ReleaseHeading):
    versions: dict[str, str]
    """By skill. Like `router`, they are those of the key's assistant, or of the one asked for."""
    router: RouterSettings
    assistants: list[str]
    changes: list[int]
    previous: int | None
    """The release that was live before it."""


class DeploymentData(Shape):
    live: int
    canary: int | None
    share: int
    is_rollback: bool
    reason: str
    actor: Username
    created: datetime


class Releases(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(ReleaseHeading))
    def get(self, request: Request) -> Response:
        """Newest first."""
        return paged(request, release_headings(), ("-number",), ReleaseHeading.of)


class OneRelease(APIView):
    @extend_schema(parameters=[RecipientQuery], responses=ReleaseData)
    def get(self, request: Request, number: str) -> Response:
        release = find_release(number)
        catalogues, previous = edition_of(release).catalogues, first_served(release)[1]
        if (catalogue := catalogues.get(assistant := assistant_of(request))) is None:
            raise not_in(release, assistant)
        data = ReleaseData.of(
            release,
            versions={skill.name: skill.version for skill in catalogue.skills},
            router=catalogue.router,
            assistants=list(catalogues),
            changes=changes_released_in(release),
            previous=previous and previous.number,
        )
        return reply(data)


class Deployments(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(DeploymentData))
    def get(self, request: Request) -> Response:
        """Every publish, rollback and step of a canary. The first is what is served now."""
        return paged(request, deployments(), ("-id",), _deployment)


class RollBack(APIView):
    @extend_schema(operation_id="roll_back", request=RollBackRequest, responses=DeploymentData)
    def post(self, request: Request, number: str) -> Response:
        """Makes release `number` live again."""
        release, given = find_release(number), body_of(RollBackRequest, request)
        roll_back(release, reason=given["reason"], seen_live=given["live"], actor=actor_of(request))
        return now_served()


def now_served() -> Response:
    return reply(_deployment(current_deployment()))


def _deployment(row: Deployment) -> DeploymentData:
    return DeploymentData.of(row, live=row.release_id, canary=row.canary_id)
