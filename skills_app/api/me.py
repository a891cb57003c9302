"""The person that a key acts as: their settings, their inbox and their notifications."""

from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.admin.accounts import PROFILE_FIELDS, save_profile
from skills_app.actions.notifications.notifications import mark_read
from skills_app.api.access import actor_of
from skills_app.api.changes import ChangeHeading, heading
from skills_app.api.health import AlertData, alert_data
from skills_app.api.inputs import Body, Id, ModelBody, body_of, filled, query_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.people import PersonData, person_data
from skills_app.api.reports import ReportData, reports_data
from skills_app.api.shapes import Shape, Tallied, list_of, reply
from skills_app.i18n import say
from skills_app.models import User
from skills_app.models.notifications import Notification
from skills_app.queries.catalogue import live_release
from skills_app.queries.inbox import (
    alerts_for,
    changes_of,
    reported_by,
    reports_for,
    waiting_for_review,
)
from skills_app.queries.notifications import notifications_for

_SHOWN = 20


class ProfileFields(ModelBody):
    class Meta:
        model = User
        fields = PROFILE_FIELDS


class NotificationQuery(serializers.Serializer[Any]):
    unread = serializers.BooleanField(default=False)


class NotificationsSeen(Body):
    ids = serializers.ListField(child=Id(), required=False, max_length=1000)
    up_to = Id(required=False, help_text="The newest that was seen.")


class ProfileData(PersonData):
    language: str
    time_zone: str
    wants_email: bool


class InboxData(Shape):
    """Up to 20 of each, newest first."""

    to_review: list[ChangeHeading]
    changes: list[ChangeHeading]
    """Your own open ones."""
    alerts: list[AlertData]
    reports: list[ReportData]
    """Open ones about your teams' skills."""
    reported: list[ReportData]
    """By you."""


class NotificationData(Shape):
    id: int
    topic: str
    message: str
    url: str
    read: bool
    created: datetime


class Me(APIView):
    @extend_schema(responses=ProfileData)
    def get(self, request: Request) -> Response:
        return _profile(actor_of(request))

    @extend_schema(request=ProfileFields, responses=ProfileData)
    def patch(self, request: Request) -> Response:
        """An empty language or time zone follows the browser."""
        user = actor_of(request)
        save_profile(filled(user, ProfileFields, request), actor=user)
        return _profile(user)


class Inbox(APIView):
    @extend_schema(responses=InboxData)
    def get(self, request: Request) -> Response:
        """What waits for you."""
        user, live = actor_of(request), live_release()
        inbox = InboxData(
            to_review=list(map(heading, waiting_for_review(user)[:_SHOWN])),
            changes=list(map(heading, changes_of(user)[:_SHOWN])),
            alerts=list(map(alert_data, alerts_for(user)[:_SHOWN])),
            reports=reports_data(reports_for(user)[:_SHOWN], live),
            reported=reports_data(reported_by(user)[:_SHOWN], live),
        )
        return reply(inbox)


class Notifications(APIView):
    @extend_schema(parameters=[NotificationQuery, PageQuery], responses=list_of(NotificationData))
    def get(self, request: Request) -> Response:
        """Newest first."""
        rows = notifications_for(actor_of(request), **query_of(NotificationQuery, request))
        return paged(request, rows, ("-id",), _notification)


class NotificationsRead(APIView):
    @extend_schema(request=NotificationsSeen, responses=Tallied)
    def post(self, request: Request) -> Response:
        """Marks these as read or, with neither field, all."""
        seen = body_of(NotificationsSeen, request)
        return reply(Tallied(count=mark_read(actor=actor_of(request), **seen)))


def _profile(user: User) -> Response:
    return reply(ProfileData.of(user, **dict(person_data(user))))


def _notification(row: Notification) -> NotificationData:
    said = row.announcement
    return NotificationData.of(
        said, id=row.pk, read=row.read, message=say(said.finding), url=said.path
    )
