"""Background work whose result is advice: any study's progress, replays, and which sentence."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.guards import require_reporter
from skills_app.actions.studies.deciding_sentence import (
    ask_of_case,
    ask_which_sentence,
    question_of,
)
from skills_app.actions.studies.replay import start_replay
from skills_app.actions.studies.studies import cancel_study
from skills_app.analysis.deciding_sentence import Omissions
from skills_app.analysis.replay import Replay
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Id, Row, body_of
from skills_app.api.reports import trace_for
from skills_app.api.runs import JobData, job_data
from skills_app.api.shapes import Shape, reply
from skills_app.models import EvalRun, Study
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.replay import MOST, last_replay, still_held
from skills_app.queries.studies import result_of


class StudySeen(Body):
    study = Id(help_text="The id of the study that was read.")


class NewReplay(Body):
    most = serializers.IntegerField(
        default=500, min_value=1, max_value=MOST, help_text="Of the newest messages."
    )


class CaseQuestion(Body):
    run = Row(EvalRun, default=None, help_text="By default, the live release is asked.")
    arm = serializers.ChoiceField(["a", "b"], default="b")


class StudyData(JobData):
    kind: str


class Studied(Shape):
    study: StudyData | None
    """The latest. Null if none was started."""
    is_stale: bool
    """What it was made for has changed since."""


class ReplayData(Studied):
    result: Replay | None
    """Each move names its traces by number."""


class SentencesData(Shape):
    study: StudyData
    result: Omissions | None


class OneStudy(APIView):
    @extend_schema(responses=StudyData)
    def get(self, request: Request, pk: int) -> Response:
        """Its progress. The result is read where the study was started."""
        return reply(job_data(StudyData, request, lookup.study(pk)))


class StudyCancel(APIView):
    @extend_schema(request=None, responses=StudyData)
    def post(self, request: Request, pk: int) -> Response:
        cancel_study(lookup.study(pk), actor=actor_of(request))
        return reply(StudyData.of(lookup.study(pk)))


class ChangeReplay(APIView):
    @extend_schema(responses=ReplayData)
    def get(self, request: Request, pk: int) -> Response:
        require_reporter(actor_of(request))
        proposal = Proposal(change := lookup.change(pk))
        study, found = last_replay(change)
        if found:
            found = found.replace(moves=tuple(still_held(found.moves)))
        now = proposal.live.digest, proposal.candidate.digest
        is_stale = bool(found and change.is_open and (found.live, found.draft) != now)
        return reply(ReplayData(study=study_data(study), is_stale=is_stale, result=found))

    @extend_schema(request=NewReplay, responses={202: StudyData})
    def post(self, request: Request, pk: int) -> Response:
        """Routes recent traffic with live and with the change, to find what would move."""
        change, given = lookup.change(pk), body_of(NewReplay, request)
        return started(start_replay(change, actor=actor_of(request), **given))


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
        in_arm_a = given["arm"] == "a"
        return started(ask_of_case(row, given["run"], in_arm_a=in_arm_a, actor=actor_of(request)))


class Sentences(APIView):
    @extend_schema(responses=SentencesData)
    def get(self, request: Request, pk: int) -> Response:
        require_reporter(actor_of(request))
        study = get_object_or_404(Study, pk=pk, kind=Study.Kind.SENTENCES)
        if question_of(study) is None:
            raise Http404(_("That conversation has been erased, or has expired."))
        found = result_of(study, Omissions)
        return reply(SentencesData(study=StudyData.of(study), result=found))


def study_data(study: Study | None) -> StudyData | None:
    return StudyData.of(study) if study else None


def started(study: Study) -> Response:
    return reply(StudyData.of(study), 202)
