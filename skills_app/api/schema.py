"""What the OpenAPI schema says of every route: its scope, and the errors that it can give."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

from skills_app.api.keys import scope_of
from skills_app.api.unknown import fields_taken

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": {"type": "string"}, "message": {"type": "string"}},
        }
    },
}
_REFUSALS = {
    "4XX": "Bad input, no right to do this, no such thing, or a rule refuses it for now.",
    "429": "Too many requests.",
    "5XX": "A model server or the database failed.",
}
_RETRY_AFTER = {"description": "Seconds to wait.", "schema": {"type": "integer"}}


class RouteSchema(AutoSchema):
    def get_operation(self, *args: Any, **options: Any) -> Any:
        operation = super().get_operation(*args, **options)
        if operation:
            needs = f"Scope: `{scope_of(self.view, self.method)}`."
            operation["description"] = f"{operation.get('description', '')}\n\n{needs}".strip()
            content = {"application/json": {"schema": _ERROR}}
            for status, meaning in _REFUSALS.items():
                operation["responses"][status] = {"description": meaning, "content": content}
            operation["responses"]["429"]["headers"] = {"Retry-After": _RETRY_AFTER}
        return operation

    def get_request_serializer(self) -> Any:
        """A route that declares no body takes none."""
        return None

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        mapped = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        is_closed = fields_taken(serializer) is not None
        return mapped | {"additionalProperties": False} if is_closed else mapped

    def get_operation_id(self) -> str:
        """A list's would otherwise be the same as that of one of its items."""
        name = super().get_operation_id()
        is_list = getattr(self.get_response_serializers(), "__name__", "").endswith("List")
        return name.removesuffix("_retrieve") + "_list" if is_list else name

    def get_tags(self) -> list[str]:
        return [self.path.removeprefix("/api/v1/").split("/")[0].partition(".")[0]]
