"""Changes, from opening one to publishing it."""

from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes import changes, review, staging
from skills_app.actions.changes.assistants import set_router
from skills_app.actions.releases.publish import publish
from skills_app.analysis.evaluation.gate import find_blockers
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Id, Text, body_of, query_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Remark, Shape, Username, list_of, reply
from skills_app.core.catalogue import MAIN, ROUTER_BOUNDS, RouterSettings
from skills_app.i18n import say_check
from skills_app.models import Change, ChangeState, Endpoint, Review, Verdict
from skills_app.models.setup import check_request_fields
from skills_app.queries import lookup
from skills_app.queries.changes import find_changes, reviews_of
from skills_app.queries.deployments import Fate, fate_of
from skills_app.queries.evidence import counted_approvals, evidence_for
from skills_app.queries.proposal import Proposal
from skills_app.queries.runs import runs_of


class ChangeQuery(serializers.Serializer[Any]):
    state = serializers.ChoiceField(ChangeState.values, required=False)


class RouterQuery(serializers.Serializer[Any]):
    assistant = serializers.CharField(default=MAIN, max_length=64)


class NewChange(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200)


class ReviewRequest(serializers.Serializer[Any]):
    title = Text(default="", max_length=300, help_text="Empty keeps the title.")
    note = Text(required=False, help_text="Left out, it stays as it is.")


class NewReview(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(Verdict.values)
    comment = Text(default="")
    digest = serializers.CharField(default="", help_text="The change's digest, as it was read.")
    run = serializers.IntegerField(default=None, allow_null=True, help_text="As it was read.")
    accepted = serializers.ListField(child=Id(), default=list)


class Publication(Body):
    share = serializers.IntegerField(
        default=None, min_value=1, max_value=99, help_text="For a canary, its percentage."
    )


class RouterFields(Body):
    endpoint = Text(**ROUTER_BOUNDS["endpoint"])
    model = Text(**ROUTER_BOUNDS["model"])
    style = serializers.ChoiceField(Endpoint.Style.values)  # type: ignore[assignment]
    request_fields = serializers.DictField(validators=[check_request_fields])
    system_prompt = Text(trim_whitespace=False)
    top_k = serializers.IntegerField(**ROUTER_BOUNDS["top_k"])
    examples_shown = serializers.IntegerField(**ROUTER_BOUNDS["examples_shown"])
    group_first = serializers.BooleanField()
    plain_descriptions = serializers.BooleanField()
    embedder = serializers.CharField(**ROUTER_BOUNDS["embedder"])
    embedder_endpoint = Text(**ROUTER_BOUNDS["embedder_endpoint"])
    min_score = serializers.FloatField(**ROUTER_BOUNDS["min_score"])
    min_confidence = serializers.FloatField(**ROUTER_BOUNDS["min_confidence"])
    strong_score = serializers.FloatField(**ROUTER_BOUNDS["strong_score"])


class ChangeHeading(Shape):
    id: int
    title: str
    note: str
    state: str
    """`draft`, `review`, `published` or `discarded`."""
    release: int | None
    author: Username
    updated: datetime


class ChangeData(ChangeHeading):
    digest: str
    skills: list[str]
    router: dict[str, Any]
    """The router settings that it sets for `main`."""
    assistants: list[str]
    """Those that it adds, alters or removes."""
    is_staged: bool
    run: int | None
    """The latest."""
    blockers: list[Remark]
    """What keeps it from being published."""
    fate: Fate | None
    """What has become of it, once published. `applied` means that it made no release."""


class ReviewData(Shape):
    author: Username
    verdict: str
    comment: str
    digest: str
    run: int | None
    counts: bool
    """Whether it is an approval that stands, or that stood when the change was published."""
    time: datetime


class Changes(APIView):
    @extend_schema(
        operation_id="changes_list",
        parameters=[ChangeQuery, PageQuery],
        responses=list_of(ChangeHeading),
    )
    def get(self, request: Request) -> Response:
        """Newest first."""
        rows = find_changes(**query_of(ChangeQuery, request))
        return paged(request, rows, ("-id",), heading)

    @extend_schema(request=NewChange, responses={201: ChangeData})
    def post(self, request: Request) -> Response:
        title = body_of(NewChange, request)["title"]
        return change_response(changes.open_change(title, actor=actor_of(request)), 201)


class OneChange(APIView):
    @extend_schema(responses=ChangeData)
    def get(self, request: Request, pk: int) -> Response:
        return change_response(lookup.change(pk))


class ChangeRouter(APIView):
    @extend_schema(parameters=[RouterQuery], responses=RouterSettings)
    def get(self, request: Request, pk: int) -> Response:
        """The router settings as they would be after the change."""
        name = query_of(RouterQuery, request)["assistant"]
        return reply(lookup.assistant(Proposal(lookup.change(pk)).candidate, name).router)

    @extend_schema(parameters=[RouterQuery], request=RouterFields, responses=ChangeData)
    def patch(self, request: Request, pk: int) -> Response:
        """Only an admin can set a model, a server, request fields or the embedder."""
        change, name = lookup.change(pk), query_of(RouterQuery, request)["assistant"]
        set_router(change, name, body_of(RouterFields, request), actor=actor_of(request))
        return change_response(change)


class ChangeStaging(APIView):
    @extend_schema(request=None, responses=ChangeData)
    def put(self, request: Request, pk: int) -> Response:
        """Staging keys get this change, in place of live or of any other change."""
        staging.stage(change := lookup.change(pk), actor=actor_of(request))
        return change_response(change)

    @extend_schema(responses=ChangeData)
    def delete(self, request: Request, pk: int) -> Response:
        staging.unstage(change := lookup.change(pk), actor=actor_of(request))
        return change_response(change)


class ChangeDiscard(APIView):
    @extend_schema(request=None, responses=ChangeData)
    def post(self, request: Request, pk: int) -> Response:
        change = lookup.change(pk)
        changes.discard(change, actor=actor_of(request))
        return change_response(change)


class ChangeReviewRequest(APIView):
    @extend_schema(request=ReviewRequest, responses=ChangeData)
    def post(self, request: Request, pk: int) -> Response:
        change, given = lookup.change(pk), body_of(ReviewRequest, request)
        changes.ask_for_review(change, actor=actor_of(request), **given)
        return change_response(change)


class ChangeReviews(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(ReviewData))
    def get(self, request: Request, pk: int) -> Response:
        change = lookup.change(pk)
        rows, counted = reviews_of(change), counted_approvals(Proposal(change))
        return paged(request, rows, ("id",), lambda row: _review(row, row.pk in counted))

    @extend_schema(request=NewReview, responses={201: ChangeData})
    def post(self, request: Request, pk: int) -> Response:
        """An approval names the `digest` and `run` that were read, and broken cases `accepted`.

        Accepting one takes a `comment` that says why.
        """
        change, given = lookup.change(pk), body_of(NewReview, request)
        review.give_verdict(change, run_id=given.pop("run"), actor=actor_of(request), **given)
        return change_response(change, 201)


class ChangePublish(APIView):
    @extend_schema(request=Publication, responses=ChangeData)
    def post(self, request: Request, pk: int) -> Response:
        """Publishing twice gives the same release."""
        change = lookup.change(pk)
        publish(change, actor=actor_of(request), **body_of(Publication, request))
        return change_response(change)


def change_response(change: Change, status: int = 200) -> Response:
    proposal = Proposal(change)
    blockers = find_blockers(evidence_for(proposal)) if change.is_open else []
    data = ChangeData.of(
        change,
        release=change.release_id,
        digest=proposal.digest,
        skills=[draft.skill.name for draft in proposal.drafts],
        router=change.edit_to(MAIN).router.values,
        assistants=list(change.assistants.by_name) if change.assistants else [],
        fate=fate_of(change) if change.release_id else None,
        run=latest.pk if (latest := runs_of(change).first()) else None,
        blockers=[Remark(code=each.finding.code, message=say_check(each)) for each in blockers],
    )
    return reply(data, status)


def heading(change: Change) -> ChangeHeading:
    return ChangeHeading.of(change, release=change.release_id)


def _review(row: Review, counts: bool) -> ReviewData:
    seen = {"digest": row.change_digest, "run": row.run_id}
    return ReviewData.of(row, counts=counts, time=row.created, **seen)
