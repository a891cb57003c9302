"""What a handler returned, made fit to hand to a model: plain JSON, clean and short enough."""

import json
import re
from collections.abc import Collection
from typing import Any

from pydantic_core import to_jsonable_python

DEFAULT_LIMIT = 8_000
# The console refuses JSON that is nested much deeper.
_DEEPEST = 32
_CUT = "…"
_HIDDEN = "***"
_UNWANTED = re.compile(
    # A terminal's colours, which would leave litter if only their first character went.
    r"\x1b\[[0-9;]*[A-Za-z]"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
    # These reorder or hide text. Joiners stay, since emoji and several scripts need them.
    r"\u200b\u202a-\u202e\u2066-\u2069\ufeff\U000e0000-\U000e007f]"
)


def as_json(value: Any) -> Any:
    """A copy of dates, decimals, dataclasses, pydantic models and the like as JSON data."""
    return to_jsonable_python(value, fallback=str, inf_nan_mode="null", bytes_mode="base64")


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def clean_text(text: str, secrets: Collection[str] = ()) -> str:
    text = _UNWANTED.sub("", text)
    # Longest first, in case one secret is part of another.
    for secret in sorted(secrets, key=len, reverse=True):
        if bare := _UNWANTED.sub("", secret).strip():
            text = text.replace(bare, _HIDDEN)
    return text


def cleaned(value: Any, secrets: Collection[str] = (), depth: int = 0) -> Any:
    """JSON data without control characters or secrets."""
    if isinstance(value, str):
        return clean_text(value, secrets)
    if not isinstance(value, dict | list):
        return _HIDDEN if str(value) in secrets else value
    if depth >= _DEEPEST:
        return _CUT
    if isinstance(value, list):
        return [cleaned(each, secrets, depth + 1) for each in value]
    return {clean_text(k, secrets): cleaned(each, secrets, depth + 1) for k, each in value.items()}


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + _CUT


def trimmed(value: Any, limit: int) -> Any:
    """At most `limit` characters, as text or as compact JSON. It keeps its type where it can."""
    return cut(value, limit) if isinstance(value, str) else _fitted(value, limit)


def _fitted(value: Any, room: int) -> Any:
    """None if no part of it fits."""
    if len(compact(value)) <= room:
        return value
    if not isinstance(value, str | list | dict) or room < 2:
        return None
    if isinstance(value, str):
        return _fitted_text(value, room)
    return _fitted_list(value, room) if isinstance(value, list) else _fitted_dict(value, room)


def _fitted_text(text: str, room: int) -> str | None:
    kept = text[:room]
    while kept and (excess := len(compact(kept + _CUT)) - room) > 0:
        # An escaped character takes two places.
        kept = kept[: -max(excess // 2, 1)]
    return kept + _CUT if kept else None


def _fitted_list(items: list[Any], room: int) -> list[Any]:
    """Whole items, since half a record misleads. Only a first one that is too long is cut."""
    used, kept = 1, 0
    while (used := used + len(compact(items[kept])) + 1) <= room:
        kept += 1
    if kept:
        return items[:kept]
    first = _fitted(items[0], room - 2)
    return [] if first is None else [first]


def _fitted_dict(fields: dict[str, Any], room: int) -> dict[str, Any]:
    """Short fields first, so that an id or a total outlives a long text before it."""
    kept, left = {}, room - 1
    for key in sorted(fields, key=lambda key: len(compact(fields[key]))):
        label = len(compact(key)) + 2
        value = _fitted(fields[key], left - label)
        if (value is not None or fields[key] is None) and label + len(compact(value)) <= left:
            kept[key] = value
            left -= label + len(compact(value))
    return {key: kept[key] for key in fields if key in kept}
