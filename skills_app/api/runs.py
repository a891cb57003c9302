"""Comparisons of a change with live, and their results."""

from typing import Any, Literal, TypeVar, get_args

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.runs.cost import cost_of
from skills_app.actions.runs.runs import cancel_run, require_comparer, start_run
from skills_app.analysis.evaluation.result import Arm, Cause, Movement, Summary, Verdict
from skills_app.api.access import actor_of
from skills_app.api.cases import CaseData, case_data
from skills_app.api.inputs import query_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import A_TABLE, Remark, Sentence, Shape, list_of, remark, reply
from skills_app.core.finding import Finding
from skills_app.models import EvalResult, EvalRun, Study
from skills_app.models.runs import RunPart
from skills_app.queries import lookup
from skills_app.queries.access import readable, readable_failure
from skills_app.queries.agreement import agreement_under, as_set_up
from skills_app.queries.downloads import results_file
from skills_app.queries.proposal import Proposal
from skills_app.queries.runs import (
    case_ids_in,
    find_results,
    parts_of,
    readable_result,
    runs_of,
    why_stale,
)


class AssistantFilter(serializers.Serializer[Any]):
    assistant = serializers.CharField(default="", max_length=64, help_text="An assistant's name.")


class ResultQuery(AssistantFilter):
    movement = serializers.ChoiceField(get_args(Movement), default="")
    unstable = serializers.BooleanField(default=False)
    near_tie = serializers.BooleanField(default=False)
    details_worse = serializers.BooleanField(default=False)
    repeats_example = serializers.BooleanField(default=False)


class JobData(Shape):
    id: int
    state: str
    """`queued`, `running`, `finished`, `cancelled` or `failed`."""
    done: int
    total: int
    failure: Sentence | None


J = TypeVar("J", bound=JobData)


class RunHeading(JobData):
    change: int


class PartAgreement(Shape):
    """On the assistant's recent decisions, how often the test chose what it chose."""

    agreed: int
    decisions: int


class PartData(Shape):
    """A comparison as it concerns one assistant."""

    name: str
    effect: Literal["changed", "untouched", "added", "removed"]
    """One that is untouched or removed is not tested. One that is added is set beside itself."""
    verdict: Verdict
    fixed: list[int]
    broken: list[int]
    summary: Summary | None
    unseen: list[Remark]
    """What the comparison could not see."""
    agreement: PartAgreement | None


class RunData(RunHeading):
    """The fields that are not required come once it has finished. They cover all assistants."""

    verdict: Verdict = "invalid"
    p_value: float = 1
    errors: int = 0
    fixed: list[int] = []
    broken: list[int] = []
    summary: Summary | None = None
    assistants: list[PartData] = []
    stale: list[Remark] = []
    """Why it is no longer evidence for its change."""


class ResultData(Shape):
    case: CaseData
    assistant: str
    movement: Movement
    by: Cause | None
    """What made it fixed or broken. A `probe` is a line of a skill that has no test messages."""
    near_tie: bool
    unstable: bool
    details_worse: bool
    repeats_example: bool
    a: Arm
    b: Arm


class CallCost(Shape):
    """Requests to a chat model. A faulty answer adds one, and a case that flips adds four."""

    new: int
    reused: int


class ChangeRuns(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(RunHeading))
    def get(self, request: Request, pk: int) -> Response:
        """Newest first."""
        rows = runs_of(lookup.change(pk))
        return paged(
            request, rows, ("-id",), lambda run: job_data(RunHeading, request, run, change=pk)
        )

    @extend_schema(request=None, responses={202: RunData})
    def post(self, request: Request, pk: int) -> Response:
        """Queues a comparison with live."""
        return _run(
            request,
            start_run(lookup.change(pk), actor=actor_of(request)),
            202,
        )


class ChangeCost(APIView):
    @extend_schema(responses=CallCost)
    def get(self, request: Request, pk: int) -> Response:
        """What a comparison would ask of a chat model."""
        proposal = Proposal(lookup.change(pk))
        require_comparer(proposal.change, actor_of(request))
        return reply(CallCost.of(cost_of(proposal)))


class OneRun(APIView):
    @extend_schema(responses=RunData)
    def get(self, request: Request, pk: int) -> Response:
        return _run(request, lookup.run(pk))


class RunCancel(APIView):
    @extend_schema(request=None, responses=RunData)
    def post(self, request: Request, pk: int) -> Response:
        cancel_run(lookup.run(pk), actor=actor_of(request))
        return _run(request, lookup.run(pk))


class RunResults(APIView):
    @extend_schema(parameters=[ResultQuery, PageQuery], responses=list_of(ResultData))
    def get(self, request: Request, pk: int) -> Response:
        """Each case's decision on live (`a`) and with the change (`b`)."""
        wanted = query_of(ResultQuery, request)
        rows = find_results(lookup.run(pk), **wanted)
        return paged(request, readable(actor_of(request), rows), ("case_id", "assistant"), _result)


class RunResult(APIView):
    @extend_schema(parameters=[AssistantFilter], responses=ResultData)
    def get(self, request: Request, pk: int, case: int) -> Response:
        """By default for `main`, or else for the first assistant that was tested with the case."""
        wanted = query_of(AssistantFilter, request)
        return reply(_result(readable_result(actor_of(request), lookup.run(pk), case, **wanted)))


class RunResultsFile(APIView):
    @extend_schema(operation_id="results_file", responses=A_TABLE)
    def get(self, request: Request, pk: int, kind: str) -> HttpResponse:
        return results_file(lookup.run(pk), kind, actor_of(request))


def job_data(kind: type[J], request: Request, job: EvalRun | Study, **given: Any) -> J:
    return kind.of(job, failure=readable_failure(actor_of(request), job.failure), **given)


def _result(row: EvalResult) -> ResultData:
    stored = {name: getattr(row, name) for name in ("assistant", "movement", "near_tie")}
    return ResultData.of(row.result, case=case_data(row.case_id, row.result.case), **stored)


def _part(part: RunPart) -> PartData:
    change = part.run.change
    tested = as_set_up(part.assistant, change if change.is_open else None)
    agreement = agreement_under(tested) if tested else None
    return PartData.of(
        part,
        agreement=PartAgreement(agreed=agreement.agreed, decisions=agreement.of)
        if agreement
        else None,
        name=part.assistant,
        verdict=part.summary.verdict if part.summary else "unchanged",
        fixed=case_ids_in(part, "fixed"),
        broken=case_ids_in(part, "broken"),
        unseen=[remark(Finding.model_validate(each)) for each in part.unseen],
    )


def _run(request: Request, run: EvalRun, status: int = 200) -> Response:
    found: dict[str, Any] = {}
    if summary := run.summary:
        found = {"verdict": summary.verdict, "p_value": summary.p_value, "errors": summary.errors}
        found |= {group: case_ids_in(run, group) for group in ("fixed", "broken")}
        stale = why_stale(run, Proposal(run.change))
        found |= {"summary": summary, "stale": list(map(remark, stale))}
        found["assistants"] = list(map(_part, parts_of(run)))
    return reply(job_data(RunData, request, run, change=run.change_id, **found), status)
