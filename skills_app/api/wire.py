"""How requests are read, and lists are paged."""

from collections.abc import Callable
from typing import IO, Any

from django.db.models import QuerySet
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import CursorPagination
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from skills_app.core.finding import bad_input
from skills_app.formats.documents import read_json
from skills_app.formats.files import checked_size
from skills_app.formats.limits import MOST_BYTES


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], *_: Any, **__: Any) -> Any:
        try:
            return read_json(checked_size(stream.read(MOST_BYTES + 1)).decode("utf-8-sig"))
        except UnicodeError as error:
            raise bad_input("file_not_text") from error


class AnyAccept(DefaultContentNegotiation):
    """Each route has one form of answer, so a runtime that asks for `text/yaml` is not refused."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Pages(CursorPagination):
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000


def paged(
    request: Request,
    rows: QuerySet[Any],
    ordering: tuple[str, ...],
    shape: Callable[[list[Any]], list[Any]],
) -> Response:
    pages = Pages()
    pages.ordering = ordering
    results = shape(pages.paginate_queryset(rows, request) or [])
    return Response({"next": pages.get_next_link(), "results": results})


def valid(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
