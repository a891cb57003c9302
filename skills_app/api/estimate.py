"""The estimate of which cases an edit will move."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.studies.estimate import estimate_moves
from skills_app.api.advice import unsaved_skill
from skills_app.api.drafts import SkillFields
from skills_app.api.picking import AssistantQuery
from skills_app.api.shapes import Shape, reply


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


class SkillEstimate(APIView):
    @extend_schema(parameters=[AssistantQuery], request=SkillFields, responses=LikelyMoves)
    def post(self, request: Request, pk: int, name: str) -> Response:
        """The built-in router's estimate for the draft with these fields. Nothing is saved."""
        moves, alike = estimate_moves(*unsaved_skill(request, pk, name)) or ([], [])
        shown = [LikelyMove.of(move, case=move.case_id) for move in moves]
        return reply(LikelyMoves(moves=shown, alike=alike))
