"""How a release differs from another, and a change from live."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.analysis.assistants import Edition
from skills_app.analysis.differences import SkillDifference, assistant_differences, differences
from skills_app.api.inputs import Id, query_of
from skills_app.api.paging import PageQuery, listed
from skills_app.api.releases import find_release
from skills_app.api.shapes import FieldEdit, Shape, field_edits, list_of
from skills_app.queries import lookup
from skills_app.queries.catalogue import edition_of
from skills_app.queries.change_sides import sides_of
from skills_app.queries.deployments import first_served
from skills_app.queries.proposal import Proposal


class AgainstQuery(serializers.Serializer[Any]):
    against = Id(default=None, help_text="By default, the release that was live before it.")


class Difference(Shape):
    skill: str | None
    """Null for an assistant's settings."""
    assistant: str = ""
    """Whose settings they are."""
    old: str | None
    """The version's number. Null if the skill was not there."""
    new: str | None
    edits: list[FieldEdit]


class ReleaseDifferences(APIView):
    @extend_schema(parameters=[AgainstQuery, PageQuery], responses=list_of(Difference))
    def get(self, request: Request, number: str) -> Response:
        """Against the live release, this is what a rollback would do."""
        release, asked = find_release(number), query_of(AgainstQuery, request)["against"]
        against = lookup.release(asked) if asked else first_served(release)[1]
        return listed(request, _between(edition_of(against), edition_of(release)))


class ChangeDifferences(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(Difference))
    def get(self, request: Request, pk: int) -> Response:
        """Every difference between live and what publishing the change would serve."""
        return listed(request, _between(*sides_of(Proposal(lookup.change(pk)))))


def _between(old: Edition, new: Edition) -> list[Difference]:
    assistants = (
        Difference(skill=None, assistant=name, old=None, new=None, edits=_edits(parts))
        for name, parts in assistant_differences(old, new).items()
    )
    return [*assistants, *map(_difference, differences(old, new))]


def _difference(pair: SkillDifference) -> Difference:
    old, new = pair.old, pair.new
    labels = {part: sides for part, sides in pair.parts.items() if new and part != "definition"}
    edits = field_edits(old.definition if old else None, new.definition if new else None)
    return Difference(
        skill=pair.name,
        old=old.version if old else None,
        new=new.version if new else None,
        edits=edits + _edits(labels),
    )


def _edits(parts: dict[str, tuple[Any, Any]]) -> list[FieldEdit]:
    return [FieldEdit(field=name, old=old, new=new) for name, (old, new) in parts.items()]
