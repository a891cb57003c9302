"""Which sentence decided a trace or a case."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.guards import require_reporter
from skills_app.actions.studies.deciding_sentence import ask_of_case, ask_which_sentence
from skills_app.analysis.deciding_sentence import Omissions
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Row, body_of
from skills_app.api.reports import trace_for
from skills_app.api.shapes import Shape, reply
from skills_app.api.studies import StudyData, started
from skills_app.models import EvalRun
from skills_app.queries import lookup
from skills_app.queries.deciding_sentence import find_question
from skills_app.queries.studies import DECIDING_SENTENCE


class CaseQuestion(Body):
    run = Row(EvalRun, default=None, help_text="By default, the live release is asked.")
    arm = serializers.ChoiceField(["a", "b"], default="b")
    assistant = serializers.CharField(
        default="", max_length=64, help_text="By default, the first that is tested with it."
    )


class SentencesData(Shape):
    study: StudyData
    result: Omissions | None


class TraceSentences(APIView):
    @extend_schema(request=None, responses={202: StudyData})
    def post(self, request: Request, number: int) -> Response:
        """Asks which sentence decided it. The result comes at `/sentences/{id}`."""
        trace = trace_for(request, number)
        return started(ask_which_sentence(trace, trace.snapshot_id, actor=actor_of(request)))


class CaseSentences(APIView):
    @extend_schema(request=CaseQuestion, responses={202: StudyData})
    def post(self, request: Request, pk: int) -> Response:
        """Asks which sentence decides it. The result comes at `/sentences/{id}`."""
        row, given = lookup.case(pk), body_of(CaseQuestion, request)
        study = ask_of_case(
            row,
            given["run"],
            assistant=given["assistant"],
            in_arm_a=given["arm"] == "a",
            actor=actor_of(request),
        )
        return started(study)


class Sentences(APIView):
    @extend_schema(responses=SentencesData)
    def get(self, request: Request, pk: int) -> Response:
        require_reporter(actor_of(request))
        study, _question = find_question(pk)
        found = DECIDING_SENTENCE.result_of(study)
        return reply(SentencesData(study=StudyData.of(study), result=found))
