"""The audit record, for admins."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from skills_app.actions.guards import check_audit_download
from skills_app.api.access import ForAdmins
from skills_app.api.inputs import Id, query_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import A_TABLE, Shape, list_of, reply, written
from skills_app.formats.tables import cell_text
from skills_app.i18n.audit import say_event
from skills_app.models import AuditEvent
from skills_app.queries import lookup
from skills_app.queries.audit import find_events
from skills_app.queries.downloads import audit_file


class EventQuery(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, max_length=200)
    actor = Id(required=False, help_text="A person's id.")
    verb = serializers.CharField(required=False)
    target_type = serializers.CharField(required=False)
    target_id = serializers.CharField(required=False)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class EventData(Shape):
    id: int
    created: datetime
    message: str
    actor: int
    actor_name: str
    verb: str
    target_type: str
    target_id: str
    thing: str
    before: Any
    after: Any


class Events(ForAdmins):
    @extend_schema(parameters=[EventQuery, PageQuery], responses=list_of(EventData))
    def get(self, request: Request) -> Response:
        """Newest first."""
        return paged(request, _found(request), ("-id",), _event)


class OneEvent(ForAdmins):
    @extend_schema(responses=EventData)
    def get(self, request: Request, pk: int) -> Response:
        return reply(_event(lookup.event(pk)))


class EventsFile(ForAdmins):
    @extend_schema(operation_id="audit_file", parameters=[EventQuery], responses=A_TABLE)
    def get(self, request: Request, kind: str) -> HttpResponse:
        """Up to 10,000 events, and refused past that. A workbook cuts long cells short."""
        check_audit_download(events := _found(request))
        return audit_file(events, kind, _rows)


def _found(request: Request) -> QuerySet[AuditEvent]:
    return find_events(**query_of(EventQuery, request))


def _event(row: AuditEvent) -> EventData:
    message = say_event(row.verb, row.actor_name, row.target_name)
    return EventData.of(row, actor=row.actor_id, message=message, thing=row.target_name)


def _rows(events: Iterable[AuditEvent]) -> Iterator[list[str]]:
    yield list(EventData.model_fields)
    for event in events:
        yield list(map(cell_text, written(_event(event)).values()))
