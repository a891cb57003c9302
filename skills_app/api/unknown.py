"""Refusing the fields and parameters that a route does not take.

A misspelt name that was ignored would look like success. What a route takes is what its
`extend_schema` declares, so the schema and the check cannot disagree. The framework imports this
while it defines its views, so nothing here may import them.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from skills_app.api.inputs import BoundedJSONParser
from skills_app.core.finding import BadInput, Finding, Problem, bad_input

_MOST_NAMED = 10

# Each field's name, with what it may hold in turn. None stands for anything.
Names = Mapping[str, "Names | None"]


class OpenBody(serializers.Serializer[Any]):
    """Describes a body whose fields depend on what is stored. Its reader refuses unknown ones."""


class _Taken(NamedTuple):
    parameters: frozenset[str]
    fields: Names | None


class _AnyTypeParser(BoundedJSONParser):
    media_type = "*/*"


class OnlyKnownNames(BasePermission):
    """A permission, since that is the framework's one hook between the key and every route."""

    _taken: dict[tuple[type, str], _Taken] = {}

    def has_permission(self, request: Request, view: Any) -> bool:
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method == "OPTIONS" or method not in view.allowed_methods:
            return True
        if (route := (type(view), method)) not in self._taken:
            self._taken[route] = _declared(view, method)
        parameters, fields = self._taken[route]
        refuse_names("parameter_unknown", request.query_params.keys() - parameters)
        if fields == {}:
            # Clients label an empty body in all sorts of ways.
            request.parsers = [MultiPartParser(), _AnyTypeParser()]
            if request.data and not isinstance(request.data, dict):
                raise bad_input("wire_not_object")
        if fields is not None:
            refuse_names("field_unknown", _unknown(request.data, fields))
        return True


def refuse_names(code: str, names: Iterable[str]) -> None:
    findings = [Finding.of(code, field=name[:100]) for name in sorted(names)[:_MOST_NAMED]]
    if findings:
        raise BadInput(*(Problem(finding=each) for each in findings))


def fields_taken(body: Any) -> Names | None:
    """Of a serializer or a pydantic model. None if it takes any."""
    if isinstance(body, type) and issubclass(body, BaseModel):
        is_closed = body.model_config.get("extra") == "forbid"
        return dict.fromkeys(body.model_fields) if is_closed else None
    body = body() if isinstance(body, type) else body
    if isinstance(body, serializers.ListSerializer | serializers.ListField):
        return fields_taken(body.child)
    if isinstance(body, OpenBody) or not isinstance(body, serializers.Serializer):
        return None
    return {name: fields_taken(field) for name, field in body.fields.items()}


def _declared(view: Any, method: str) -> _Taken:
    schema = getattr(view, method.lower()).__dict__.get("kwargs", {}).get("schema")
    if schema is None:
        return _Taken(frozenset(), {})
    declared = schema()
    declared.view, declared.method = view, method
    parameters = frozenset(
        name
        for each in declared.get_override_parameters()
        for name in fields_taken(each) or [each.name]
    )
    # What is left out of the schema follows another's protocol, and reads its own body.
    if declared.is_excluded():
        return _Taken(parameters, None)
    body = declared.get_request_serializer()
    return _Taken(parameters, fields_taken(body) if body else {})


def _unknown(sent: Any, fields: Names, within: str = "") -> Iterator[str]:
    for item in sent if within and isinstance(sent, list) else [sent]:
        for name in item if isinstance(item, dict) else ():
            if name not in fields:
                yield within + name
            elif inner := fields[name]:
                yield from _unknown(item[name], inner, f"{within}{name}.")
