"""Talking to live, or to a change's draft."""

from typing import Any
from uuid import uuid4

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.guards import require_reporter
from skills_app.actions.traffic.playground import Turn, take_turn, turns_of
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, Row, body_of, query_of
from skills_app.api.paging import PageQuery, listed
from skills_app.api.shapes import Shape, list_of, reply
from skills_app.core.catalogue import MAIN
from skills_app.core.decision import Decision
from skills_app.models import Change
from skills_app.wire.limits import LONGEST_MESSAGE

_TALK = r"^[0-9a-f]{32}$"


class TalkQuery(serializers.Serializer[Any]):
    talk = serializers.RegexField(_TALK)
    assistant = serializers.SlugField(default=MAIN)
    change = Row(Change, default=None, help_text="By default, live.")


class NewTurn(Body):
    message = serializers.CharField(max_length=LONGEST_MESSAGE)
    talk = serializers.RegexField(_TALK, default="", help_text="To go on from an earlier answer.")
    assistant = serializers.SlugField(default=MAIN)
    change = Row(Change, default=None, help_text="By default, live.")


class TurnData(Shape):
    talk: str
    number: int
    """Of its trace."""
    message: str
    reply: str
    decision: Decision


class Playground(APIView):
    @extend_schema(parameters=[TalkQuery, PageQuery], responses=list_of(TurnData))
    def get(self, request: Request) -> Response:
        """The turns of one of your own talks."""
        require_reporter(actor := actor_of(request))
        return listed(request, turns_of(user=actor, **query_of(TalkQuery, request)), _turn)

    @extend_schema(request=NewTurn, responses={201: TurnData})
    def post(self, request: Request) -> Response:
        """No skill is run, and the turn is never counted as traffic."""
        given = body_of(NewTurn, request)
        talk = given["talk"] or uuid4().hex
        turn = take_turn(
            given["message"], talk, given["assistant"], given["change"], actor=actor_of(request)
        )
        return reply(_turn(turn), 201)


def _turn(turn: Turn) -> TurnData:
    trace = turn.trace
    return TurnData(
        talk=trace.conversation_id,
        number=trace.pk,
        message=trace.exchange.conversation.latest,
        reply=turn.reply,
        decision=trace.exchange.decision,
    )
