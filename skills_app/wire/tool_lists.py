"""A catalogue as a list of tools, in OpenAI's, Anthropic's or MCP's shape."""

from collections.abc import Callable
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import Definition, Skill
from skills_app.core.tools import tool_of

TOOL_LISTS = ("openai", "anthropic", "mcp")
# Imported keys that are the vendor's own, and so go back out, with the type that it wants.
_VENDOR_KEYS: dict[str, dict[str, type]] = {
    "openai": {"strict": bool},
    "anthropic": {
        "strict": bool,
        "input_examples": list,
        "cache_control": dict,
        "defer_loading": bool,
        "allowed_callers": list,
    },
    "mcp": {
        "outputSchema": dict,
        "annotations": dict,
        "icons": list,
        "execution": dict,
        "_meta": dict,
    },
}


def tool_list(catalogue: Catalogue, format: str) -> list[dict[str, Any]]:
    return [_WRITERS[format](skill, catalogue) for skill in catalogue.skills]


def hints_of(definition: Definition) -> dict[str, Any]:
    """The imported annotations, with the hints that the level now gives."""
    imported = definition.extra.get("annotations")
    hints = {"readOnlyHint": definition.level == "read"}
    if definition.level != "read":
        hints["destructiveHint"] = definition.level != "write"
    return (imported if isinstance(imported, dict) else {}) | hints


def vendor_keys(skill: Skill, format: str) -> dict[str, Any]:
    extra = skill.definition.extra
    return {
        key: extra[key]
        for key, kind in _VENDOR_KEYS[format].items()
        if isinstance(extra.get(key), kind)
    }


def _openai(skill: Skill, catalogue: Catalogue) -> dict[str, Any]:
    tool = tool_of(skill, catalogue.router).model_dump()
    return {"type": "function", "function": tool | vendor_keys(skill, "openai")}


def _anthropic(skill: Skill, catalogue: Catalogue) -> dict[str, Any]:
    tool = tool_of(skill, catalogue.router)
    named = {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
    return named | vendor_keys(skill, "anthropic")


def _mcp(skill: Skill, catalogue: Catalogue) -> dict[str, Any]:
    tool = tool_of(skill, catalogue.router)
    return {
        "name": tool.name,
        **({"title": skill.title} if skill.title else {}),
        "description": tool.description,
        "inputSchema": tool.parameters,
        **vendor_keys(skill, "mcp"),
        "annotations": hints_of(skill.definition),
    }


_WRITERS: dict[str, Callable[[Skill, Catalogue], dict[str, Any]]] = {
    "openai": _openai,
    "anthropic": _anthropic,
    "mcp": _mcp,
}
