"""Routing for runtimes, and their traces in and out."""

from contextlib import suppress
from datetime import datetime
from typing import Any, get_args

from django.db import OperationalError
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.traffic.intake import note_agents, record_sequels, record_traces
from skills_app.actions.traffic.privacy import note_reveal_to_key
from skills_app.actions.traffic.traces import route_for_runtime
from skills_app.analysis.masking.exchanges import masked
from skills_app.api.access import key_of
from skills_app.api.inputs import BatchParser, Unchecked, query_of
from skills_app.api.keys import require_scope
from skills_app.api.paging import PageQuery, page_of
from skills_app.api.shapes import A_TABLE, Shape, list_of, reply
from skills_app.api.unknown import refuse_names
from skills_app.core.decision import Origin, Outcome, Question
from skills_app.core.finding import BadInput
from skills_app.core.text import storable
from skills_app.core.trace import Exchange
from skills_app.i18n import say, say_problem
from skills_app.models import Scope, Trace
from skills_app.models.traces import ANSWER, Sender
from skills_app.queries import lookup
from skills_app.queries.downloads import traces_file
from skills_app.queries.ids import shown_id, with_ids_shown
from skills_app.queries.reports import report_on
from skills_app.queries.trace_filters import TRACE_FILTERS, Filter, find_traces
from skills_app.wire.base import W, read_wire, unknown_fields
from skills_app.wire.traces import (
    MOST_TRACES,
    SentTrace,
    Sequel,
    Spoken,
    WireMessage,
    decision_data,
)

_MOST_UNKNOWN = 100


def _filter_field(each: Filter) -> "serializers.Field[Any, Any, Any, Any]":
    options: dict[str, Any] = {"help_text": each.about, **each.bounds}
    match each.kind:
        case "flag":
            return serializers.BooleanField(default=False, **options)
        case "number":
            return serializers.IntegerField(default=None, **options)
        case "day":
            return serializers.DateField(default=None, **options)
        case "outcome":
            return serializers.ChoiceField(
                (*get_args(Outcome), ANSWER), default="", allow_blank=True, **options
            )
        case "words" | "id" | "skill" | "assistant":
            return serializers.CharField(default="", allow_blank=True, **options)


class TraceQuery(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {name: _filter_field(each) for name, each in TRACE_FILTERS.items()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """An empty id is a script's unset variable, and must not stand for everyone."""
        for name in self.initial_data:
            if name in attrs and TRACE_FILTERS[name].kind == "id" and not attrs[name]:
                raise serializers.ValidationError({name: self.fields[name].error_messages["blank"]})
        return attrs


class RevealQuery(serializers.Serializer[Any]):
    reveal = serializers.BooleanField(default=False, help_text="Needs that scope, and is audited.")


# These four only describe the answers, which are plain data because they are made so often.
class Decided(Shape):
    id: str
    number: int
    """What the routes for one trace take."""
    release: int | None
    message: str
    outcome: Outcome
    skill: str
    arguments: dict[str, Any]
    origins: dict[str, Origin]
    calls: list[dict[str, Any]]
    questions: list[Question]
    options: list[str]
    router: str
    reason: str
    confidence: float | None
    reply: str


class Routed(Decided):
    number: int | None  # type: ignore[assignment]
    """What the routes for one trace take. Null if the trace could not be stored."""
    shortlist: list[str]


class TraceData(Decided):
    url: str
    time: datetime
    assistant: str
    is_staging: bool
    """Sent with a staging key, and so left out of health, alerts, trials and replays."""
    conversation_id: str
    user_id: str
    offered: list[str]


class BatchOutcome(Shape):
    stored: int = 0
    repeated: int = 0
    updated: int = 0
    rejected: list[dict[str, Any]]
    """Each with its `index`, `id` and `message`."""
    unknown_fields: list[str] = []
    """Those that were sent and not kept, if there were any."""


class WholeTrace(TraceData):
    source: str
    agent: str
    report: int | None
    exchange: Exchange
    """The conversation, the scores, each value's place in the text, and the result."""


class Route(APIView):
    scopes = {"POST": Scope.ROUTE}

    @extend_schema(request=Spoken, responses=Routed)
    def post(self, request: Request) -> Response:
        """Decides for the key's assistant, and records a trace. A model's failure answers 502."""
        trace = route_for_runtime(_spoken(request.data), **sender_of(request).columns)
        with suppress(OperationalError):
            note_agents({str(request.auth): ""})
        conversation, decision = trace.exchange.conversation, trace.exchange.decision
        body = {"id": trace.key, "release": trace.release_number, "message": conversation.latest}
        body |= {"number": trace.pk, **decision_data(decision)}
        if decision.error:
            error = {"code": decision.error.code, "message": say(decision.error)}
            return Response(body | {"error": error}, 502)
        return Response(body)


class Traces(APIView):
    scopes = {"GET": Scope.READ_TRACES, "POST": Scope.SEND_TRACES, "PATCH": Scope.SEND_TRACES}
    parser_classes = [BatchParser]

    @extend_schema(parameters=[TraceQuery, RevealQuery, PageQuery], responses=list_of(TraceData))
    def get(self, request: Request) -> Response:
        """Newest first, with personal data masked unless a key that may asks to `reveal` it."""
        reveal = _reveals(request)
        traces, link = page_of(request, _found(request), ("-time", "-id"))
        link = link and with_ids_shown(link)
        if reveal:
            note_reveal_to_key(key_of(request), traces)
        return Response({"next": link, "results": [_trace_data(each, reveal) for each in traces]})

    @extend_schema(request=SentTrace, responses=BatchOutcome)
    def post(self, request: Request) -> Response:
        """Takes one trace or a list. Bad items are named under `rejected`; the rest are stored."""
        sent, rejected, ignored = _read_batch(SentTrace, request)
        stored = record_traces(list(sent.values()), **sender_of(request).columns)
        note_agents({each.agent or str(request.auth): "" for each in sent.values()})
        return _batch_reply({"stored": stored, "repeated": len(sent) - stored}, rejected, ignored)

    @extend_schema(request=Sequel, responses=BatchOutcome)
    def patch(self, request: Request) -> Response:
        """Adds to traces sent before: a late result, or whether the task was completed."""
        sent, rejected, ignored = _read_batch(Sequel, request)
        unknown = record_sequels(list(sent.values()), **sender_of(request).columns)
        missing = [
            {"index": index, "id": each.id, "message": _("There is no trace with this id.")}
            for index, each in sent.items()
            if each.id in unknown
        ]
        return _batch_reply({"updated": len(sent) - len(missing)}, rejected + missing, ignored)


class TracesFile(APIView):
    scopes = {"GET": Scope.READ_TRACES}

    @extend_schema(operation_id="traces_file", parameters=[TraceQuery], responses=A_TABLE)
    def get(self, request: Request, kind: str) -> HttpResponse:
        """The newest 10,000, always masked."""
        return traces_file(_found(request), kind)


class OneTrace(APIView):
    scopes = {"GET": Scope.READ_TRACES}

    @extend_schema(parameters=[RevealQuery], responses=WholeTrace)
    def get(self, request: Request, number: int) -> Response:
        reveal, trace = _reveals(request), lookup.trace(number)
        if reveal:
            note_reveal_to_key(key_of(request), [trace])
        whole = WholeTrace.of(
            trace,
            report=report.pk if (report := report_on(trace)) else None,
            exchange=_with_results_listed(trace.exchange if reveal else masked(trace.exchange)),
            **_trace_data(trace, reveal),
        )
        return reply(whole)


def sender_of(request: Request) -> Sender:
    key = key_of(request)
    return Sender(key.assistant, key.is_staging)


def _with_results_listed(exchange: Exchange) -> Exchange:
    """`result` is of all the calls together, so it lists those that were told one by one."""
    if exchange.result is not None or not exchange.runs:
        return exchange
    listed = [
        {"skill": call.skill} | ({"error": run.failure} if run.failure else {"result": run.result})
        for call, run in zip(exchange.decision.calls, exchange.runs, strict=True)
    ]
    return exchange.replace(result=listed)


def _found(request: Request) -> QuerySet[Trace]:
    return find_traces(**query_of(TraceQuery, request))


def _reveals(request: Request) -> bool:
    if reveal := query_of(RevealQuery, request)["reveal"]:
        require_scope(key_of(request), Scope.REVEAL)
    return bool(reveal)


def _spoken(body: Any) -> Spoken:
    """Vendors add keys to messages, but one in place of a customer's `content` is a slip."""
    spoken = read_wire(Spoken, body)
    for message, written in zip(spoken.messages, body["messages"], strict=True):
        if message.role == "user" and "content" not in written:
            unknown = unknown_fields(WireMessage, written)
            refuse_names("field_unknown", (f"messages.{name}" for name in unknown))
    return spoken


def _read_batch(
    kind: type[W], request: Request
) -> tuple[dict[int, W], list[dict[str, Any]], set[str]]:
    """The good items by their index, the bad ones, and the fields that are not known."""
    items = request.data if isinstance(request.data, list) else [request.data]
    if len(items) > MOST_TRACES:
        raise ValidationError(_("Send at most %d traces at a time.") % MOST_TRACES)
    sent, rejected, ignored = {}, [], set[str]()
    for index, item in enumerate(items):
        try:
            written = item.checked() if isinstance(item, Unchecked) else item
            ignored.update(name[:100] for name in unknown_fields(kind, written))
            sent[index] = read_wire(kind, written)
        except BadInput as error:
            message = say_problem(error.problems[0])
            rejected.append({"index": index, "id": _id_of(item), "message": message})
    return sent, rejected, ignored


def _id_of(item: Any) -> str | None:
    written = item.written if isinstance(item, Unchecked) else item
    name = written.get("id") if isinstance(written, dict) else None
    return storable(str(name)) if isinstance(name, str | int) else None


def _batch_reply(
    counts: dict[str, int], rejected: list[dict[str, Any]], ignored: set[str]
) -> Response:
    body: dict[str, Any] = {**counts, "rejected": rejected}
    if ignored:
        body["unknown_fields"] = sorted(ignored)[:_MOST_UNKNOWN]
    if rejected and not any(counts.values()):
        error = {"code": "invalid", "message": rejected[0]["message"]}
        return Response(body | {"error": error}, 400)
    return Response(body)


def _trace_data(trace: Trace, reveal: bool) -> dict[str, Any]:
    exchange = trace.exchange if reveal else masked(trace.exchange)
    decided = decision_data(exchange.decision)
    return {
        "id": trace.key if reveal else shown_id(trace.key),
        "number": trace.pk,
        "url": trace.get_absolute_url(),
        "time": trace.time,
        "assistant": trace.assistant,
        "is_staging": trace.is_staging,
        "conversation_id": trace.conversation_id if reveal else shown_id(trace.conversation_id),
        "user_id": trace.user_id if reveal else shown_id(trace.user_id),
        "release": trace.release_number,
        "message": exchange.conversation.latest,
        "offered": decided.pop("shortlist"),
        **decided,
    }
