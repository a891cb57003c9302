"""Building a test set, and what it covers."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.traffic import offers
from skills_app.actions.traffic.ideas import build_test_set, require_setting
from skills_app.analysis.ideas.protection import Protection, State
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Id, Named, Text, body_of
from skills_app.api.paging import PageQuery, listed
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import Shape, list_of, reply
from skills_app.api.studies import StudyData, started, study_data
from skills_app.core.conversation import Message
from skills_app.models import Endpoint
from skills_app.queries.catalogue import live_edition
from skills_app.queries.coverage import least_protected_first, protection_of, short_skills
from skills_app.queries.ideas import Setting
from skills_app.queries.offers import (
    Asked,
    default_server,
    question_for,
    waiting_questions,
    with_words,
)
from skills_app.queries.skills import Listing
from skills_app.queries.studies import IDEAS


class TestSetStart(Body):
    server = Named(
        Endpoint,
        required=False,
        help_text="The model server that writes. By default the assistant's, or else the first.",
    )
    write = serializers.BooleanField(default=True, help_text="False asks no model.")


class QuestionAsked(Body):
    question = Text(allow_blank=False, max_length=32)


class QuestionAnswer(QuestionAsked):
    label = Text(max_length=64, help_text="A skill's name, `none` or `ask back`. Empty skips.")  # type: ignore[assignment]
    messages = serializers.ListField(
        child=Id(), required=False, help_text="By default all. The others are asked apart."
    )


class OfferedMessage(Shape):
    id: int
    message: str
    conversation: list[Message]
    """As the case would have it, with stand-ins for personal data."""
    trace: int | None
    generated: bool


class QuestionData(Shape):
    question: str
    label: str
    others: list[str]
    doubt: float
    """Above 0.5, one of the others fits better."""
    messages: list[OfferedMessage]


class TestSetData(Shape):
    study: StudyData | None
    waiting: int
    """How many messages wait."""
    next: QuestionData | None
    to_type: list[str]
    """Skills with fewer than three cases, the most used and the most overlapping first."""


class AnswerData(Shape):
    added: int
    existing: int


class SkillCoverage(Shape):
    skill: str
    state: State
    cases: int
    boundary: int
    generated: int
    failing: int
    """Those that live sent elsewhere when it was last compared."""


class TestSet(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=TestSetData)
    def get(self, request: Request) -> Response:
        """The last job, and the question that is most worth an answer."""
        catalogue = _setting(request).catalogue
        waiting, protection = waiting_questions(catalogue), protection_of(catalogue)
        question = question_for(actor_of(request), waiting, protection)
        data = TestSetData(
            study=study_data(request, IDEAS.latest(catalogue.assistant)[0]),
            waiting=sum(each.size for each in waiting),
            next=_question(with_words(question, catalogue)) if question else None,
            to_type=short_skills(catalogue, protection),
        )
        return reply(data)

    @extend_schema(parameters=[AssistantQuery], request=TestSetStart, responses={202: StudyData})
    def post(self, request: Request) -> Response:
        """Gathers real and generated messages for the whole catalogue. None counts yet."""
        catalogue, given = _setting(request).catalogue, body_of(TestSetStart, request)
        server = given.get("server") or default_server(catalogue) if given["write"] else None
        return started(build_test_set(catalogue.assistant, server, actor=actor_of(request)))


class TestSetAnswer(APIView):
    @extend_schema(parameters=[AssistantQuery], request=QuestionAnswer, responses=AnswerData)
    def post(self, request: Request) -> Response:
        """Makes cases of a question's messages."""
        setting, given = _setting(request), body_of(QuestionAnswer, request)
        question, label, ticked = given["question"], given["label"], given.get("messages")
        done = offers.answer(setting, question, label, ticked, actor=actor_of(request))
        return reply(AnswerData.of(done))


class TestSetUndo(APIView):
    @extend_schema(parameters=[AssistantQuery], request=QuestionAsked, responses={204: None})
    def post(self, request: Request) -> Response:
        """Takes back an answer of one's own, unless something rests on its cases."""
        assistant = _setting(request).catalogue.assistant
        question = body_of(QuestionAsked, request)["question"]
        offers.undo_answer(assistant, question, actor=actor_of(request))
        return Response(status=204)


class Coverage(APIView):
    @extend_schema(parameters=[AssistantQuery, PageQuery], responses=list_of(SkillCoverage))
    def get(self, request: Request) -> Response:
        """How well each skill is protected, least first."""
        actor_of(request)
        live = live_edition()
        catalogue = live.catalogue_for(assistant_asked(request, live))
        return listed(request, least_protected_first(catalogue, protection_of(catalogue)), _covered)


def _setting(request: Request) -> Setting:
    require_case_author(actor_of(request))
    return require_setting(None, assistant_asked(request, live_edition()))


def _question(asked: Asked) -> QuestionData:
    messages = [
        OfferedMessage(
            id=row.pk,
            message=conversation.latest,
            conversation=list(conversation.messages),
            trace=row.trace_id,
            generated=row.idea is not None,
        )
        for row, conversation in asked.messages
    ]
    return QuestionData.of(asked, question=asked.key, messages=messages)


def _covered(each: tuple[Listing, Protection]) -> SkillCoverage:
    return SkillCoverage.of(each[1], skill=each[0].row.name)
