"""What can be said of wording before it is compared: advice, likely moves, and overlaps."""

from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.changes import require_editor
from skills_app.actions.changes.drafts import working_definition
from skills_app.actions.guards import require_change_editor
from skills_app.actions.studies import overlaps
from skills_app.actions.studies.estimate import estimate_moves
from skills_app.api.access import actor_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.drafts import SkillFields, edited
from skills_app.api.inputs import Body, Text, body_of, fields_of, query_of
from skills_app.api.paging import PageQuery, listed
from skills_app.api.shapes import Remark, Shape, list_of, remark, reply
from skills_app.core import skill as core
from skills_app.core.lint.errors import skill_errors
from skills_app.models import Skill
from skills_app.queries import lookup
from skills_app.queries.advice import advice_for
from skills_app.queries.boundaries import offer_boundary
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.overlaps import Overlap
from skills_app.queries.proposal import Proposal


class OverlapQuery(serializers.Serializer[Any]):
    skill = serializers.CharField(default="", allow_blank=True)
    dismissed = serializers.BooleanField(default=False)


class BoundaryLines(Body):
    first = Text(allow_blank=False, help_text="What the first skill is not for.")
    second = Text(allow_blank=False, help_text="What the other is not for.")


class OfferedBoundary(Shape):
    first: str
    second: str


class AdviceData(Shape):
    description: str
    """What the model would read."""
    errors: list[Remark]
    """These block publishing."""
    advice: list[Remark]


class LikelyMove(Shape):
    case: int
    message: str
    source: str
    target: str
    effect: int
    """1 if it is fixed, -1 if it breaks."""


class LikelyMoves(Shape):
    moves: list[LikelyMove]
    alike: list[str]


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


class SkillAdvice(APIView):
    @extend_schema(request=SkillFields, responses=AdviceData)
    def post(self, request: Request, pk: int, name: str) -> Response:
        """On the draft, with any fields that are sent laid over it. Nothing is saved."""
        proposal, skill = _unsaved(request, pk, name)
        advice = AdviceData(
            description=skill.definition.description,
            errors=list(map(remark, skill_errors(skill))),
            advice=list(map(remark, advice_for(proposal, skill))),
        )
        return reply(advice)


class SkillLikelyMoves(APIView):
    @extend_schema(request=SkillFields, responses=LikelyMoves)
    def post(self, request: Request, pk: int, name: str) -> Response:
        """The built-in router's estimate for the draft with these fields. Nothing is saved."""
        moves, alike = estimate_moves(*_unsaved(request, pk, name)) or ([], [])
        shown = [LikelyMove.of(move, case=move.case_id) for move in moves]
        return reply(LikelyMoves(moves=shown, alike=alike))


class Overlaps(APIView):
    @extend_schema(parameters=[OverlapQuery, PageQuery], responses=list_of(OverlapData))
    def get(self, request: Request) -> Response:
        """Pairs that compete, most messages at stake first. With no embedder, by letters alone."""
        query = query_of(OverlapQuery, request)
        shown, _failure = overlaps.list_overlaps(actor=actor_of(request), **query)
        return listed(request, shown, _overlap)


class OverlapBoundary(APIView):
    @extend_schema(responses=OfferedBoundary)
    def get(self, request: Request, name: str, other: str) -> Response:
        """A *not for* line to start from, for each of the two."""
        require_editor(actor_of(request))
        _live_pair(name, other)
        first, second = offer_boundary(name, other, actor_of(request)).lines
        return reply(OfferedBoundary(first=first, second=second))

    @extend_schema(request=BoundaryLines, responses={201: ChangeData})
    def post(self, request: Request, name: str, other: str) -> Response:
        """Opens a change in which each skill points to the other."""
        (first, second), given = _live_pair(name, other), body_of(BoundaryLines, request)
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


def _unsaved(request: Request, pk: int, name: str) -> tuple[Proposal, core.Skill]:
    change, skill = lookup.change(pk), lookup.skill(name)
    require_change_editor(change, actor_of(request))
    definition = edited(working_definition(change, skill), name, fields_of(request))
    return Proposal(change), core.Skill(name=name, definition=definition)


def _live_pair(name: str, other: str) -> tuple[Skill, Skill]:
    if name == other or not {name, other} <= live_catalogue().by_name.keys():
        raise Http404(_("Name two live skills."))
    return Skill.objects.get(name=name), Skill.objects.get(name=other)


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
