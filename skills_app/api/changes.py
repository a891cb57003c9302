"""Changes, runs and reviews. A key with the `manage` scope acts as its person, by the same rules."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions import changes, drafts, review
from skills_app.actions.publish import publish
from skills_app.actions.runs import start_run
from skills_app.api.access import actor_of
from skills_app.api.wire import valid
from skills_app.core.evaluation.gate import find_blockers
from skills_app.formats.skills.entry import read_entry
from skills_app.models import Change, EvalRun, Skill, Verdict
from skills_app.queries.evidence import evidence_for
from skills_app.queries.imports import laid_over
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
    @extend_schema(request=NewChange, responses={201: dict})
    def post(self, request: Request) -> Response:
        title = valid(NewChange(data=request.data))["title"]
        return _change(changes.open_change(title, actor=actor_of(request)), 201)


class OneChange(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return _change(get_object_or_404(Change, pk=pk))


class ChangeSkill(APIView):
    @extend_schema(request=dict, responses=dict)
    @transaction.atomic
    def patch(self, request: Request, pk: int, name: str) -> Response:
        """Takes fields of a skill, as in a release. Those left out keep their values."""
        change, skill = get_object_or_404(Change, pk=pk), get_object_or_404(Skill, name=name)
        working = drafts.working_definition(change, skill)
        fields = serializers.DictField().run_validation(request.data)
        kept = {} if "wording" in fields else {"description": working.description}
        definition = laid_over(read_entry(kept | fields | {"name": name}), working)
        drafts.save_draft(change, skill, definition, loaded=working.digest, actor=actor_of(request))
        return _change(change)


class ChangeRuns(APIView):
    @extend_schema(request=None, responses={202: dict})
    def post(self, request: Request, pk: int) -> Response:
        return _run(start_run(get_object_or_404(Change, pk=pk), actor=actor_of(request)), 202)


class OneRun(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return _run(get_object_or_404(EvalRun, pk=pk))


class ChangeReviewRequest(APIView):
    @extend_schema(request=ReviewRequest, responses=dict)
    def post(self, request: Request, pk: int) -> Response:
        change, note = (
            get_object_or_404(Change, pk=pk),
            valid(ReviewRequest(data=request.data))["note"],
        )
        changes.ask_for_review(change, title="", note=note, actor=actor_of(request))
        return _change(change)


class ChangeReviews(APIView):
    @extend_schema(request=NewReview, responses={201: dict})
    def post(self, request: Request, pk: int) -> Response:
        change, given = get_object_or_404(Change, pk=pk), valid(NewReview(data=request.data))
        review.give_verdict(change, run_id=given.pop("run"), actor=actor_of(request), **given)
        return _change(change, 201)


class ChangePublish(APIView):
    @extend_schema(request=None, responses=dict)
    def post(self, request: Request, pk: int) -> Response:
        change = get_object_or_404(Change, pk=pk)
        publish(change, actor=actor_of(request))
        return _change(change)


def _change(change: Change, status: int = 200) -> Response:
    proposal = Proposal(change)
    blockers = find_blockers(evidence_for(proposal)) if change.is_open else []
    data = {
        "id": change.pk,
        "title": change.title,
        "state": change.state,
        "digest": proposal.digest,
        "skills": [draft.skill.name for draft in proposal.drafts],
        "run": change.runs.values_list("pk", flat=True).first(),
        "blockers": [{"code": each.finding.code, "message": say_check(each)} for each in blockers],
        "release": change.release_id,
    }
    return Response(data, status)


def _run(run: EvalRun, status: int = 200) -> Response:
    data = {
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
