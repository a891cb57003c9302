"""Errors in a draft, and advice on its wording."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.drafts import working_definition
from skills_app.actions.guards import require_change_editor
from skills_app.api.access import actor_of
from skills_app.api.drafts import SkillFields, edited
from skills_app.api.inputs import fields_of
from skills_app.api.shapes import Remark, Shape, remark, reply
from skills_app.core import skill as core
from skills_app.core.lint.errors import skill_errors
from skills_app.queries import lookup
from skills_app.queries.advice import advice_for
from skills_app.queries.proposal import Proposal


class AdviceData(Shape):
    description: str
    """What the model would read."""
    errors: list[Remark]
    """These block publishing."""
    advice: list[Remark]


class SkillAdvice(APIView):
    @extend_schema(request=SkillFields, responses=AdviceData)
    def post(self, request: Request, pk: int, name: str) -> Response:
        """On the draft, with any fields that are sent laid over it. Nothing is saved."""
        proposal, skill = unsaved_skill(request, pk, name)
        advice = AdviceData(
            description=skill.definition.description,
            errors=list(map(remark, skill_errors(skill))),
            advice=list(map(remark, advice_for(proposal, skill))),
        )
        return reply(advice)


def unsaved_skill(request: Request, pk: int, name: str) -> tuple[Proposal, core.Skill]:
    """The change, and its draft of the skill with the fields that were sent laid over it."""
    change, skill = lookup.change(pk), lookup.skill(name)
    require_change_editor(change, actor_of(request))
    definition = edited(working_definition(change, skill), name, fields_of(request))
    return Proposal(change), core.Skill(name=name, definition=definition)
