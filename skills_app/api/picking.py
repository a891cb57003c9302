"""Which assistant a request for advice or for a study is about."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from skills_app.analysis.assistants import Edition
from skills_app.api.inputs import query_of
from skills_app.core.catalogue import MAIN


class AssistantQuery(serializers.Serializer[Any]):
    assistant = serializers.CharField(
        required=False,
        max_length=64,
        help_text="By default `main`, or the first that has the skill if `main` does not.",
    )


def assistant_asked(request: Request, edition: Edition, skill: str = "") -> str:
    having = [each.name for each in edition.assistants if not skill or each.has(skill)] or [MAIN]
    asked: str = query_of(AssistantQuery, request).get("assistant", having[0])
    if asked not in having:
        raise serializers.ValidationError(
            {"assistant": _("Choose one of: %s.") % ", ".join(having)}
        )
    return asked
