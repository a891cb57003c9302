"""Semantic version numbers for a skill, worked out from what changed."""

import re
from collections.abc import Collection
from typing import Any, Literal

from skills_app.core.skill import USER_MUST_SAY, Definition, Schema

Bump = Literal["patch", "minor", "major"]

FIRST = "1.0.0"
_BUMPS: tuple[Bump, ...] = ("patch", "minor", "major")
_WORDING_KEYWORDS = {"description", "title", "examples", "$comment"}


def bump_between(old: Definition, new: Definition) -> Bump:
    """Major breaks callers or changes the level; minor accepts more; the rest is wording."""
    return "major" if old.level != new.level else _schema_bump(old.parameters, new.parameters)


def next_number(used: Collection[str], bump: Bump, *, wanted: str = "") -> str:
    """Higher than every number used so far, rolled-back ones included.

    An imported file's own number, `wanted`, is kept as it was written if it is that high.
    """
    if not used:
        return wanted or FIRST
    major, minor, patch = highest = max(map(_parts, used))
    if wanted and _parts(wanted) > highest:
        return wanted
    return {
        "major": f"{major + 1}.0.0",
        "minor": f"{major}.{minor + 1}.0",
        "patch": f"{major}.{minor}.{patch + 1}",
    }[bump]


def _parts(number: str) -> tuple[int, int, int]:
    major, minor, patch, *_ = [*map(int, re.findall(r"\d+", number)), 0, 0, 0]
    return major, minor, patch


def _schema_bump(old: Schema, new: Schema) -> Bump:
    keywords = (old.keys() | new.keys()) - _WORDING_KEYWORDS
    bumps = [_keyword_bump(key, old.get(key), new.get(key)) for key in keywords]
    return max(bumps, key=_BUMPS.index, default="patch")


def _keyword_bump(keyword: str, old: Any, new: Any) -> Bump:
    if old == new or (keyword == "type" and {repr(old), repr(new)} == {"None", "'object'"}):
        return "patch"
    match keyword, old or None, new or None:
        case "properties", dict() | None, dict() | None:
            return _properties_bump(old or {}, new or {})
        case "items", dict(), dict():
            return _schema_bump(old, new)
        case "required", list() | None, list() | None:
            return _widening(fewer=new or [], more=old or [])
        case "enum", list(), list():
            return _widening(fewer=old, more=new)
    return "minor" if keyword == USER_MUST_SAY else "major"


def _properties_bump(old: Schema, new: Schema) -> Bump:
    bumps = [_widening(fewer=list(old), more=list(new))]
    bumps += [_keyword_bump("items", old[name], new[name]) for name in old.keys() & new.keys()]
    return max(bumps, key=_BUMPS.index)


def _widening(*, fewer: list[Any], more: list[Any]) -> Bump:
    if any(item not in more for item in fewer):
        return "major"
    return "minor" if len(more) > len(fewer) else "patch"
