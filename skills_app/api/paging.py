"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from skills_app.api.inputs import query_of
from skills_app.api.shapes import written


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(default=100, min_value=1, max_value=1000)
    cursor = serializers.CharField(default="", help_text="As in the `next` link.")


def paged(
    request: Request, rows: QuerySet[Any], ordering: tuple[str, ...], shape: Callable[[Any], Any]
) -> Response:
    page, link = page_of(request, rows, ordering)
    return Response({"next": link, "results": [written(shape(row)) for row in page]})


def page_of(
    request: Request, rows: QuerySet[Any], ordering: tuple[str, ...]
) -> tuple[list[Any], str | None]:
    """With the link to the next. `ordering` ends in a unique column.

    Not the framework's cursor, which knows only the first column, and so never gets past a
    thousand traces that arrived at the same moment.
    """
    (limit, cursor), rows = _asked(request), rows.order_by(*ordering)
    found = list((rows.filter(_after(ordering, cursor)) if cursor else rows)[: limit + 1])
    if len(found) <= limit:
        return found, None
    last = [str(getattr(found[limit - 1], column.lstrip("-"))) for column in ordering]
    return found[:limit], _link(request, last)


def listed(
    request: Request, items: Sequence[Any], shape: Callable[[Any], Any] = written
) -> Response:
    """For a list that is worked out whole."""
    page, link = part_of(request, items)
    return Response({"next": link, "results": [written(shape(item)) for item in page]})


def part_of(request: Request, items: Sequence[Any]) -> tuple[Sequence[Any], str | None]:
    limit, cursor = _asked(request)
    start = cursor or 0
    end = start + limit
    return items[start:end], _link(request, end) if end < len(items) else None


def _asked(request: Request) -> tuple[int, Any]:
    query, signer = query_of(PageQuery, request), signing.Signer(salt=request.path)
    try:
        return query["limit"], query["cursor"] and signer.unsign_object(query["cursor"])
    except signing.BadSignature as error:
        raise serializers.ValidationError({"cursor": _("Use the “next” link.")}) from error


def _link(request: Request, place: Any) -> str:
    cursor = signing.Signer(salt=request.path).sign_object(place)
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def _after(ordering: tuple[str, ...], last: list[str]) -> Q:
    later, tied = Q(), Q()
    for column, value in zip(ordering, last, strict=True):
        name, beyond = column.lstrip("-"), "lt" if column.startswith("-") else "gt"
        later |= tied & Q((f"{name}__{beyond}", value))
        tied &= Q((name, value))
    return later
