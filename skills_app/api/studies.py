"""Any study's progress, and what the routes of every kind share."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.studies.studies import cancel_study
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Id
from skills_app.api.runs import JobData, job_data
from skills_app.api.shapes import Shape, reply
from skills_app.models import Study
from skills_app.queries import lookup


class StudySeen(Body):
    study = Id(help_text="The id of the study that was read.")


class StudyData(JobData):
    kind: str


class Studied(Shape):
    study: StudyData | None
    """The latest. Null if none was started."""
    is_stale: bool
    """What it was made for has changed since."""


class OneStudy(APIView):
    @extend_schema(responses=StudyData)
    def get(self, request: Request, pk: int) -> Response:
        """Its progress. The result is read where the study was started."""
        return reply(job_data(StudyData, request, lookup.study(pk)))


class StudyCancel(APIView):
    @extend_schema(request=None, responses=StudyData)
    def post(self, request: Request, pk: int) -> Response:
        cancel_study(lookup.study(pk), actor=actor_of(request))
        return reply(job_data(StudyData, request, lookup.study(pk)))


def study_data(request: Request, study: Study | None) -> StudyData | None:
    return job_data(StudyData, request, study) if study else None


def started(study: Study) -> Response:
    return reply(StudyData.of(study), 202)
