"""What a change does to each skill."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions import drafts
from skills_app.actions.skills import create_skill
from skills_app.api.access import actor_of
from skills_app.api.changes import change_response
from skills_app.api.wire import fields_of, valid
from skills_app.core import skill as core
from skills_app.core.finding import bad_input
from skills_app.formats.skills.entry import read_entry
from skills_app.formats.skills.release import skill_data
from skills_app.models import Change, Owner, Skill
from skills_app.queries.catalogue import levels
from skills_app.queries.imports import laid_over

# Part of what GET gives, so they may come back, but no draft holds them.
_READ_ONLY = {"name", "title", "version", "owner", "digest"}


class NewSkill(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField(default="", allow_blank=True, max_length=200)
    owner = serializers.SlugRelatedField(slug_field="name", queryset=Owner.objects.all())
    description = serializers.CharField(required=False)


class ChangeSkills(APIView):
    @extend_schema(request=NewSkill, responses={201: dict})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Adds a skill, given as in a release."""
        change, given = get_object_or_404(Change, pk=pk), valid(NewSkill(data=request.data))
        name, title, owner, actor = given["name"], given["title"], given["owner"], actor_of(request)
        definition = _edited(core.Definition(), name, fields_of(request))
        create_skill(
            change, name=name, title=title, owner=owner, definition=definition, actor=actor
        )
        return change_response(change, 201)


class ChangeSkill(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int, name: str) -> Response:
        """The change's draft of the skill, or else the live version."""
        change, row = get_object_or_404(Change, pk=pk), get_object_or_404(Skill, name=name)
        definition = drafts.working_definition(change, row)
        skill = core.Skill(
            name=name,
            definition=definition,
            permission=levels()[definition.level],
            title=row.title,
            owner=row.owner.name,
        )
        return Response(skill_data(skill) | {"digest": definition.digest})

    @extend_schema(request=dict, responses=dict)
    @transaction.atomic
    def patch(self, request: Request, pk: int, name: str) -> Response:
        """Fields left out keep their values. With the `digest` from GET, no save is overwritten."""
        change, skill = get_object_or_404(Change, pk=pk), get_object_or_404(Skill, name=name)
        working, fields = drafts.working_definition(change, skill), fields_of(request)
        definition, loaded = _edited(working, name, fields), fields.get("digest") or working.digest
        drafts.save_draft(change, skill, definition, loaded=loaded, actor=actor_of(request))
        return change_response(change)


class ChangeSkillRetire(APIView):
    @extend_schema(request=None, responses=dict)
    def post(self, request: Request, pk: int, name: str) -> Response:
        change, skill = get_object_or_404(Change, pk=pk), get_object_or_404(Skill, name=name)
        drafts.retire(change, skill, actor=actor_of(request))
        return change_response(change)


def _edited(working: core.Definition, name: str, given: dict[str, Any]) -> core.Definition:
    fields = {key: value for key, value in given.items() if key not in _READ_ONLY}
    parts = fields.pop("wording", {})
    if not isinstance(parts, dict):
        raise bad_input("field_invalid", field="wording", detail="should be an object")
    parts = parts | {key: fields.pop(key) for key in core.Wording.model_fields if key in fields}
    # An unchanged description beside edited parts is only what GET gave.
    if fields.get("description", working.description) == working.description:
        fields.pop("description", None)
        fields["wording"] = working.wording.model_dump(mode="json") | parts
    if "permission" in fields:
        fields["permission"] = _permission(fields["permission"])
    entry = read_entry(fields | {"name": name})
    # A file's unknown keys are kept, but here one is more likely a slip of the finger.
    if unknown := entry.skill.definition.extra.keys() - working.extra.keys():
        raise bad_input("field_unknown", field=min(unknown))
    return laid_over(entry, working)

    # An unchanged description beside edited parts is only what GET gave.


def _permission(given: Any) -> dict[str, Any]:
    """A level's meaning is the console's to say, whatever is sent along with its key."""
    level, known = str(given.get("level") if isinstance(given, dict) else given), levels()
    if level not in known:
        raise bad_input("level_unknown", level=level[:50])
    return known[level].model_dump()
