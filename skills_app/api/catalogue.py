"""The live skills and the regression set."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.cases import add_case
from skills_app.api.access import actor_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.wire import fields_of
from skills_app.core.finding import bad_input
from skills_app.formats.cases.read import HEADERS, RowReader
from skills_app.formats.skills.release import skill_data
from skills_app.formats.tables import cell_text
from skills_app.models import EvalCase, Scope
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.imports import labelling_skills


class Skills(APIView):
    scopes = {"GET": Scope.RELEASES}

    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """The live skills, each as in a release."""
        return Response({"next": None, "results": list(map(skill_data, live_catalogue().skills))})


class Cases(APIView):
    @extend_schema(parameters=[PageQuery], responses=dict)
    def get(self, request: Request) -> Response:
        rows = EvalCase.objects.filter(retired=False)
        return paged(request, rows, ("id",), lambda page: list(map(_case_data, page)))

    @extend_schema(request=dict, responses={201: dict})
    def post(self, request: Request) -> Response:
        """Takes one row of a table of cases, with its columns as keys."""
        fields = fields_of(request)
        if unknown := fields.keys() - {"id", *HEADERS}:
            raise bad_input("field_unknown", field=min(unknown))
        case = RowReader(labelling_skills(None)).read(
            {key: cell_text(fields.get(key)) for key in HEADERS}
        )
        return Response(_case_data(add_case(case, actor=actor_of(request))), 201)


def _case_data(row: EvalCase) -> dict[str, Any]:
    case = row.case
    return {
        "id": row.pk,
        "message": case.message,
        "expected_skill": case.expected,
        "expected_params": case.params,
        "history": [message.model_dump() for message in case.conversation.messages[:-1]],
        "must_pass": case.must_pass,
        "kind": case.kind,
        "today": case.conversation.today,
        "note": case.note,
    }
