"""What an unquoted word or a cell means, given where it stands."""

import math
import re
from typing import Any

from skills_app.core.finding import bad_input
from skills_app.core.text import fold
from skills_app.wire.documents import Plain

_YES = {"true", "yes", "y", "on", "1", "x", "✓", "✔", "√", "是", "真", "对", "必须", "必填"}
_YES |= {"required", "enabled", "启用", "✅"}
_NO = {"false", "no", "n", "off", "0", "", "-", "否", "假", "不", "不是"}
_NO |= {"optional", "disabled", "可选", "选填", "停用", "✗", "❌"}
_NUMBER = re.compile(r"[-+]?(?:\d{1,400}\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,400}")


def as_text(value: Any, field: str) -> str:
    if isinstance(value, dict | list):
        raise bad_input("field_not_text", field=field)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def as_flag(value: Any, field: str) -> bool:
    word = fold(as_text(value, field)).strip()
    # A column of numbers with gaps in it is often saved as 1.0 and 0.0.
    word = re.sub(r"^([01])[.,]0+$", r"\1", word)
    if word not in _YES | _NO:
        raise bad_input("field_not_flag", field=field, value=word[:50])
    return word in _YES


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def as_mapping(value: Any, field: str) -> dict[str, Any]:
    if not isinstance(value or {}, dict):
        raise bad_input("field_not_mapping", field=field)
    return value or {}


def as_number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text)):
        return None
    return int(text) if text.lstrip("+-").isdecimal() else number


def settle(value: Any, schema: Any = None) -> Any:
    """JSON data. With no type to go by, a word is a number only if that loses no digit."""
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, dict):
        properties = schema.get("properties")
        known = properties if isinstance(properties, dict) else {}
        return {key: settle(item, known.get(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [settle(item, schema.get("items", schema)) for item in value]
    if not isinstance(value, Plain):
        return value
    text, types = str(value), as_list(schema.get("type"))
    if "string" in types:
        return text
    if "boolean" in types and text.lower() in _YES | _NO:
        return text.lower() in _YES
    if ("integer" in types or "number" in types) and (number := as_number(text)) is not None:
        return number
    return _canonical(text)


def fix_canonical(value: Any) -> Any:
    """Reads bare numbers and flags as such, in place.

    For files that the console wrote: it quotes all text, so a bare 1 is a number anywhere.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            value[key] = fix_canonical(item)
    elif isinstance(value, list):
        value[:] = map(fix_canonical, value)
    elif isinstance(value, Plain) and not isinstance(fixed := _canonical(value), str):
        return fixed
    return value


def _canonical(text: str) -> Any:
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return text.lower() == "true"
    if _INTEGER.fullmatch(text):
        return int(text)
    number = as_number(text)
    is_exact = isinstance(number, float) and repr(number) == text.replace(".0e", "e")
    return number if is_exact else text
