"""MCP's hints about a tool, and the permission level that they stand for."""

from typing import Any

from pydantic.alias_generators import to_camel

_DUMPED = {"input_schema": "inputSchema", "output_schema": "outputSchema", "meta": "_meta"}


def level_from_hints(hints: Any) -> str | None:
    if not (isinstance(hints, dict) and hints.keys() & {"readOnlyHint", "destructiveHint"}):
        return None
    # MCP takes a tool to be destructive unless it is told otherwise.
    changes = "write" if hints.get("destructiveHint") is False else "sensitive"
    return "read" if hints.get("readOnlyHint") is True else changes


def as_on_the_wire(tool: dict[str, Any]) -> dict[str, Any]:
    """An MCP tool as the protocol spells it.

    MCP's Python models dump snake_case, and null for all that is not set.
    """
    if not ("annotations" in tool and tool.keys() & {"input_schema", "inputSchema"}):
        return tool
    wire = {_DUMPED.get(key, key): value for key, value in tool.items() if value is not None}
    if isinstance(hints := wire.get("annotations"), dict):
        wire["annotations"] = {
            to_camel(key) if key.endswith("_hint") else key: value
            for key, value in hints.items()
            if value is not None
        }
    return wire
