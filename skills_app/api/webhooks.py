"""Webhooks, and how deliveries went. An address or a secret goes in, and never comes out."""

from datetime import datetime
from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from skills_app.actions.notifications import webhooks
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.inputs import Body, Named, Row, Text, body_of, query_of
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Name, Sentence, Shape, Username, list_of, reply
from skills_app.models import Delivery, Owner, Topic, Webhook, WebhookKind
from skills_app.queries import lookup
from skills_app.queries.notifications import all_webhooks, deliveries


class WebhookFields(Body):
    name = serializers.CharField(max_length=200)
    kind = serializers.ChoiceField(WebhookKind.values)
    address = serializers.CharField(max_length=webhooks.LONGEST_SECRET)
    secret = Text(required=False, max_length=webhooks.LONGEST_SECRET)
    renew_secret = serializers.BooleanField(required=False, help_text="Forgets the stored one.")
    topics = serializers.ListField(
        child=serializers.ChoiceField(Topic.values), default=Topic.values, min_length=1
    )
    team = Named(Owner, default=None, help_text="Null hears about every team.")
    language = serializers.ChoiceField(list(dict(settings.LANGUAGES)), required=False)
    is_active = serializers.BooleanField(required=False)


class DeliveryQuery(serializers.Serializer[Any]):
    webhook = Row(Webhook, default=None, help_text="Without one, the e-mails.")


class WebhookData(Shape):
    id: int
    name: str
    kind: str
    topics: list[str]
    team: Name | None
    language: str
    is_active: bool
    is_signed: bool
    is_readable: bool
    """False once the console's secret key has changed. Send its address again."""
    secret: str = ""
    """Only when one has just been made. It cannot be shown again."""


class DeliveryData(Shape):
    id: int
    topic: str
    user: Username | None
    state: str
    tries: int
    due: datetime
    failure: Sentence | None


class Webhooks(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(WebhookData))
    def get(self, request: Request) -> Response:
        return paged(request, all_webhooks(), ("id",), WebhookData.of)

    @extend_schema(request=WebhookFields, responses={201: WebhookData})
    def post(self, request: Request) -> Response:
        return reply(_saved(Webhook(), request), 201)


class OneWebhook(ForAdmins):
    @extend_schema(responses=WebhookData)
    def get(self, request: Request, pk: int) -> Response:
        return reply(WebhookData.of(lookup.webhook(pk)))

    @extend_schema(request=WebhookFields, responses=WebhookData)
    def patch(self, request: Request, pk: int) -> Response:
        return reply(_saved(lookup.webhook(pk), request))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        webhooks.delete_webhook(lookup.webhook(pk), actor=actor_of(request))
        return Response(status=204)


class WebhookTest(ForAdmins):
    @extend_schema(request=None, responses=DeliveryData)
    def post(self, request: Request, pk: int) -> Response:
        """Sends one message at once, and says how that went."""
        webhook = lookup.webhook(pk)
        return reply(_delivery(webhooks.send_test(webhook, actor=actor_of(request))))


class Deliveries(ForAdmins):
    @extend_schema(parameters=[DeliveryQuery, PageQuery], responses=list_of(DeliveryData))
    def get(self, request: Request) -> Response:
        """Newest first."""
        return paged(request, deliveries(**query_of(DeliveryQuery, request)), ("-id",), _delivery)


def _saved(webhook: Webhook, request: Request) -> WebhookData:
    sent = body_of(WebhookFields, request)
    secrets = {name: sent.pop(name) for name in {"address", "secret", "renew_secret"} & {*sent}}
    for name, value in sent.items():
        setattr(webhook, name, value)
    made = webhooks.save_webhook(webhook, actor=actor_of(request), **secrets)
    return WebhookData.of(webhook, **{"secret": made} if made else {})


def _delivery(row: Delivery) -> DeliveryData:
    return DeliveryData.of(row, topic=row.announcement.topic)
