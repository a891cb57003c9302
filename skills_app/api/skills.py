"""The catalogue, and each skill's own versions."""

from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.skills import describe_skill
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Named, body_of, query_of
from skills_app.api.paging import PageQuery, listed, paged
from skills_app.api.releases import ServingQuery, served_catalogue
from skills_app.api.shapes import (
    FieldEdit,
    Name,
    Shape,
    SkillData,
    Username,
    field_edits,
    list_of,
    reply,
)
from skills_app.core.catalogue import RouterSettings
from skills_app.core.skill import Definition
from skills_app.formats.skills.release import skill_data
from skills_app.models import Owner, PermissionLevel, Scope, Skill
from skills_app.queries import lookup
from skills_app.queries.cases import (
    case_count,
)
from skills_app.queries.catalogue import live_edition, live_version
from skills_app.queries.deployments import canary_version
from skills_app.queries.skills import Listing, changes_to, find_skills, versions_of
from skills_app.queries.starters import starter_skills


class ReleasedSkill(RootModel[SkillData]):
    """A skill as in a release."""


class SkillQuery(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True, max_length=1000)
    owner = Named(Owner, default=None)
    level = Named(PermissionLevel, "key", default=None)
    state = serializers.ChoiceField(["changing", "untested", "retired"], default="")


class DiffQuery(serializers.Serializer[Any]):
    old = serializers.CharField(help_text="A version's number.")
    new = serializers.CharField()


class SkillLabels(Body):
    title = serializers.CharField(max_length=200)
    owner = Named(Owner)


class SkillListing(Shape):
    name: str
    title: str
    owner: Name
    level: str
    description: str
    live: str | None
    """The live version's number."""
    is_changing: bool
    is_on_trial: bool
    is_retired: bool
    cases: dict[str, int]
    """How many expect it, by kind."""


class SkillStanding(Shape):
    name: str
    title: str
    owner: Name
    live: str | None
    on_trial: str | None
    definition: Definition | None
    """Of the live version, or else the newest. Null until one is published."""
    changes: list[int]
    """The open changes that edit it."""
    assistants: list[str]
    """Those that have it in the live release."""
    cases: int
    change: int | None = None
    """The change in which a new title or team waits for review."""


class VersionData(Shape):
    number: str
    note: str
    author: Username
    change: int | None
    created: datetime
    digest: str
    definition: Definition


class Skills(APIView):
    scopes = {"GET": Scope.RELEASES}

    @extend_schema(parameters=[ServingQuery, PageQuery], responses=list_of(ReleasedSkill))
    def get(self, request: Request) -> Response:
        """The live skills of the key's assistant, all at once, whatever the `limit`."""
        return Response(
            {"next": None, "results": list(map(skill_data, served_catalogue(request).skills))}
        )


class Catalogue(APIView):
    @extend_schema(parameters=[SkillQuery, PageQuery], responses=list_of(SkillListing))
    def get(self, request: Request) -> Response:
        """Skills that are live or on their way, with how well each is tested."""
        return listed(request, find_skills(**query_of(SkillQuery, request)), _listing)


class Starters(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(ReleasedSkill))
    def get(self, request: Request) -> Response:
        """Skills to start a new one from."""
        return listed(request, starter_skills().skills, skill_data)


class LiveRouter(APIView):
    @extend_schema(parameters=[ServingQuery], responses=RouterSettings)
    def get(self, request: Request) -> Response:
        return reply(served_catalogue(request).router)


class OneSkill(APIView):
    @extend_schema(responses=SkillStanding)
    def get(self, request: Request, name: str) -> Response:
        return reply(_standing(lookup.skill(name)))

    @extend_schema(request=SkillLabels, responses={200: SkillStanding, 202: SkillStanding})
    def patch(self, request: Request, name: str) -> Response:
        """A new team, or a live skill's new title, waits in `change` for review, with 202."""
        skill = lookup.skill(name)
        labels: dict[str, Any] = {"title": skill.title, "owner": skill.owner}
        labels |= body_of(SkillLabels, request)
        if change := describe_skill(skill, actor=actor_of(request), **labels):
            return reply(_standing(skill, change=change.pk), 202)
        return reply(_standing(skill))


class SkillVersions(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(VersionData))
    def get(self, request: Request, name: str) -> Response:
        """Newest first."""
        rows = versions_of(lookup.skill(name))
        return paged(request, rows, ("-id",), lambda row: VersionData.of(row, change=row.change_id))


class SkillDiff(APIView):
    @extend_schema(parameters=[DiffQuery, PageQuery], responses=list_of(FieldEdit))
    def get(self, request: Request, name: str) -> Response:
        """The fields in which two versions differ."""
        query = query_of(DiffQuery, request)
        old, new = (
            lookup.version_numbered(name, query[side]).definition for side in ("old", "new")
        )
        return listed(request, field_edits(old, new))


def _listing(each: Listing) -> SkillListing:
    return SkillListing.of(
        each,
        name=each.row.name,
        title=each.row.title,
        owner=each.row.owner,
        level=each.definition.level,
        description=each.definition.description,
        live=each.live and each.live.version,
    )


def _standing(skill: Skill, **more: int) -> SkillStanding:
    live, tried = live_version(skill), canary_version(skill)
    shown = live or versions_of(skill).first()
    return SkillStanding.of(
        skill,
        live=live and live.number,
        on_trial=tried.number if tried and tried != live else None,
        definition=shown and shown.definition,
        changes=[change.pk for change in changes_to(skill)],
        assistants=[each.name for each in live_edition().having(skill.name)],
        cases=case_count(skill),
        **more,
    )
