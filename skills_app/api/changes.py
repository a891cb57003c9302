"""Changes, runs and reviews. A key with the `manage` scope acts as its person."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions import changes, review
from skills_app.actions.publish import publish
from skills_app.actions.runs import cancel_run, start_run
from skills_app.api.access import actor_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.wire import valid
from skills_app.core.evaluation.gate import find_blockers
from skills_app.models import Change, EvalRun, Review, Verdict
from skills_app.queries.evidence import evidence_for
from skills_app.queries.proposal import Proposal
from skills_app.sentences import say, say_check


class NewChange(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200)


class ReviewRequest(serializers.Serializer[Any]):
    note = serializers.CharField(default="", allow_blank=True)


class NewReview(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(Verdict.values)
    comment = serializers.CharField(default="", allow_blank=True)
    digest = serializers.CharField(default="", help_text="The change's digest, as it was read.")
    run = serializers.IntegerField(default=None, help_text="The run that was read.")
    accepted = serializers.ListField(child=serializers.IntegerField(), default=list)


class Changes(APIView):
    @extend_schema(operation_id="changes_list", parameters=[PageQuery], responses=dict)
    def get(self, request: Request) -> Response:
        """Newest first."""
        return paged(request, Change.objects.all(), ("-id",), lambda page: [*map(_heading, page)])

    @extend_schema(request=NewChange, responses={201: dict})
    def post(self, request: Request) -> Response:
        title = valid(NewChange(data=request.data))["title"]
        return change_response(changes.open_change(title, actor=actor_of(request)), 201)


class OneChange(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return change_response(get_object_or_404(Change, pk=pk))


class ChangeDiscard(APIView):
    @extend_schema(request=None, responses=dict)
    def post(self, request: Request, pk: int) -> Response:
        change = get_object_or_404(Change, pk=pk)
        changes.discard(change, actor=actor_of(request))
        return change_response(change)


class ChangeRuns(APIView):
    @extend_schema(request=None, responses={202: dict})
    def post(self, request: Request, pk: int) -> Response:
        return _run(start_run(get_object_or_404(Change, pk=pk), actor=actor_of(request)), 202)


class OneRun(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return _run(get_object_or_404(EvalRun, pk=pk))


class RunCancel(APIView):
    @extend_schema(request=None, responses=dict)
    def post(self, request: Request, pk: int) -> Response:
        cancel_run(get_object_or_404(EvalRun, pk=pk), actor=actor_of(request))
        return _run(EvalRun.objects.get(pk=pk))


class ChangeReviewRequest(APIView):
    @extend_schema(request=ReviewRequest, responses=dict)
    def post(self, request: Request, pk: int) -> Response:
        change = get_object_or_404(Change, pk=pk)
        note = valid(ReviewRequest(data=request.data))["note"]
        changes.ask_for_review(change, title="", note=note, actor=actor_of(request))
        return change_response(change)


class ChangeReviews(APIView):
    @extend_schema(parameters=[PageQuery], responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        rows = get_object_or_404(Change, pk=pk).reviews.select_related("author")
        return paged(request, rows, ("id",), lambda page: [*map(_review, page)])

    @extend_schema(request=NewReview, responses={201: dict})
    def post(self, request: Request, pk: int) -> Response:
        change, given = get_object_or_404(Change, pk=pk), valid(NewReview(data=request.data))
        review.give_verdict(change, run_id=given.pop("run"), actor=actor_of(request), **given)
        return change_response(change, 201)


class ChangePublish(APIView):
    @extend_schema(request=None, responses=dict)
    def post(self, request: Request, pk: int) -> Response:
        change = get_object_or_404(Change, pk=pk)
        publish(change, actor=actor_of(request))
        return change_response(change)


def change_response(change: Change, status: int = 200) -> Response:
    proposal = Proposal(change)
    blockers = find_blockers(evidence_for(proposal)) if change.is_open else []
    data = {
        **_heading(change),
        "digest": proposal.digest,
        "skills": [draft.skill.name for draft in proposal.drafts],
        "run": change.runs.values_list("pk", flat=True).first(),
        "blockers": [{"code": each.finding.code, "message": say_check(each)} for each in blockers],
    }
    return Response(data, status)


def _heading(change: Change) -> dict[str, Any]:
    return {
        "id": change.pk,
        "title": change.title,
        "note": change.note,
        "state": change.state,
        "release": change.release_id,
    }


def _review(row: Review) -> dict[str, Any]:
    return {
        "author": row.author.username,
        "verdict": row.verdict,
        "comment": row.comment,
        "digest": row.change_digest,
        "run": row.run_id,
        "time": row.created,
    }


def _run(run: EvalRun, status: int = 200) -> Response:
    data: dict[str, Any] = {
        "id": run.pk,
        "change": run.change_id,
        "state": run.state,
        "done": run.done,
        "total": run.total,
    }
    data["failure"] = run.failure and say(run.failure)
    if summary := run.summary:
        data |= {"verdict": summary.verdict, "p_value": summary.p_value, "errors": summary.errors}
        counted = run.results.exclude(movement="fixed", repeats_example=True).order_by("case")
        for movement in ("fixed", "broken"):
            data[movement] = list(counted.filter(movement=movement).values_list("case", flat=True))
    return Response(data, status)
