"""How requests are read."""

import json
from contextlib import suppress
from typing import IO, Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.serializers import DictField, Serializer

from skills_app.core.finding import BadInput, bad_input
from skills_app.formats.documents import read_json
from skills_app.formats.files import checked_size
from skills_app.formats.limits import MOST_BYTES


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], *_: Any, **__: Any) -> Any:
        try:
            text = checked_size(stream.read(MOST_BYTES + 1)).decode("utf-8-sig")
        except UnicodeError as error:
            raise bad_input("file_not_text") from error
        return self.read(text)

    def read(self, text: str) -> Any:
        return read_json(text)


class BatchParser(BoundedJSONParser):
    """Gives a list's items unchecked if need be, so that NaN in one does not lose the others."""

    def read(self, text: str) -> Any:
        try:
            return read_json(text)
        except BadInput:
            with suppress(ValueError, RecursionError):
                if isinstance(items := json.loads(text), list):
                    return list(map(Unchecked, items))
            raise


class Unchecked:
    def __init__(self, written: Any) -> None:
        self.written, self._text = written, json.dumps(written)

    def checked(self) -> Any:
        return read_json(self._text)


class AnyAccept(DefaultContentNegotiation):
    """Each route has one form of answer, so a runtime that asks for `text/yaml` is not refused."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def valid(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def fields_of(request: Request) -> dict[str, Any]:
    return dict(DictField().run_validation(request.data))
