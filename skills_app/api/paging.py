"""Lists, a page at a time."""

from collections.abc import Callable
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from skills_app.api.wire import valid


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(default=100, min_value=1, max_value=1000)
    cursor = serializers.CharField(default="", help_text="As in the `next` link.")


def paged(
    request: Request,
    rows: QuerySet[Any],
    ordering: tuple[str, ...],
    shape: Callable[[list[Any]], list[Any]],
) -> Response:
    """`ordering` ends in a unique column.

    Not the framework's cursor, which knows only the first column, and so never gets past a
    thousand traces that arrived at the same moment.
    """
    query, rows = valid(PageQuery(data=request.query_params)), rows.order_by(*ordering)
    signer = signing.Signer(salt=request.path)
    if query["cursor"]:
        try:
            rows = rows.filter(_after(ordering, signer.unsign_object(query["cursor"])))
        except signing.BadSignature as error:
            raise serializers.ValidationError({"cursor": _("Use the “next” link.")}) from error
    found = list(rows[: query["limit"] + 1])
    page, link = found[: query["limit"]], None
    if len(found) > len(page):
        last = [str(getattr(page[-1], column.lstrip("-"))) for column in ordering]
        link = replace_query_param(request.build_absolute_uri(), "cursor", signer.sign_object(last))
    return Response({"next": link, "results": shape(page)})


def _after(ordering: tuple[str, ...], last: list[str]) -> Q:
    later, tied = Q(), Q()
    for column, value in zip(ordering, last, strict=True):
        name, beyond = column.lstrip("-"), "lt" if column.startswith("-") else "gt"
        later |= tied & Q((f"{name}__{beyond}", value))
        tied &= Q((name, value))
    return later
