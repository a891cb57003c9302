"""Skills that compete, and what to do about a pair."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.changes import require_editor
from skills_app.actions.studies import overlaps
from skills_app.api.access import actor_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.inputs import Body, Text, body_of, query_of
from skills_app.api.paging import PageQuery, listed
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import Shape, list_of, reply
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.overlaps import Overlap, live_pair, offer_boundary


class OverlapQuery(AssistantQuery):
    skill = serializers.CharField(default="", allow_blank=True)
    dismissed = serializers.BooleanField(default=False)


class BoundaryLines(Body):
    first = Text(allow_blank=False, help_text="What the first skill is not for.")
    second = Text(allow_blank=False, help_text="What the other is not for.")


class OfferedBoundary(Shape):
    first: str
    second: str


class TakenCase(Shape):
    case: int
    message: str
    taken_by: str
    reported: bool


class OverlapData(Shape):
    pair: tuple[str, str]
    likeness: float
    taken: list[TakenCase]
    changes: list[int]
    """The open changes that bring it about or make it worse."""


class Overlaps(APIView):
    @extend_schema(parameters=[OverlapQuery, PageQuery], responses=list_of(OverlapData))
    def get(self, request: Request) -> Response:
        """Pairs that compete, most messages at stake first. With no embedder, by letters alone."""
        query = query_of(OverlapQuery, request)
        query["assistant"] = assistant_asked(request, live_edition())
        shown, _failure = overlaps.list_overlaps(actor=actor_of(request), **query)
        return listed(request, shown, _overlap)


class OverlapBoundary(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=OfferedBoundary)
    def get(self, request: Request, name: str, other: str) -> Response:
        """A *not for* line to start from, for each of the two."""
        require_editor(actor_of(request))
        live_pair(name, other)
        assistant = assistant_asked(request, live_edition(), name)
        first, second = offer_boundary(name, other, assistant, actor_of(request)).lines
        return reply(OfferedBoundary(first=first, second=second))

    @extend_schema(request=BoundaryLines, responses={201: ChangeData})
    def post(self, request: Request, name: str, other: str) -> Response:
        """Opens a change in which each skill points to the other."""
        (first, second), given = live_pair(name, other), body_of(BoundaryLines, request)
        lines = {first: given["first"], second: given["second"]}
        change = overlaps.draw_boundary(first, second, lines, actor=actor_of(request))
        return change_response(change, 201)


class OverlapDismissal(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, name: str, other: str) -> Response:
        """Lets the two stay alike."""
        return _dismiss(request, name, other, is_dismissed=True)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str, other: str) -> Response:
        return _dismiss(request, name, other, is_dismissed=False)


def _dismiss(request: Request, name: str, other: str, *, is_dismissed: bool) -> Response:
    first, second = (lookup.skill(each) for each in (name, other))
    overlaps.set_dismissed(first, second, is_dismissed=is_dismissed, actor=actor_of(request))
    return Response(status=204)


def _overlap(each: Overlap) -> OverlapData:
    taken = [
        TakenCase(case=pk, message=message, taken_by=skill, reported=pk in each.reported)
        for pk, (message, skill) in each.taken.items()
    ]
    return OverlapData.of(each, taken=taken, changes=sorted(c.pk for c in each.changes))
