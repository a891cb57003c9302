"""Changing every text in JSON data at once, each read with the words that lead up to it."""

import re
from collections.abc import Callable
from typing import Any

from skills_app.analysis.masking.reading import Reading

_LONGEST_LEAD = 100
_SENTENCE_END = re.compile(r"[?？.。:：]\s*\Z")


def throughout(value: Any, change: Callable[[list[Reading]], list[str]]) -> Any:
    texts = _texts(value)
    changed = dict(zip(texts, change([Reading(*each) for each in texts]), strict=True))
    return _mapped(value, lambda text, lead: changed[text, lead])


def readings_of(value: Any) -> list[Reading]:
    return [Reading(*each) for each in _texts(value)]


def _texts(value: Any) -> list[tuple[str, str]]:
    texts: dict[tuple[str, str], str] = {}
    _mapped(value, lambda text, lead: texts.setdefault((text, lead), text))
    return list(texts)


def _mapped(value: Any, change: Callable[[str, str], str], lead: str = "") -> Any:
    if isinstance(value, str):
        return change(value, lead)
    if isinstance(value, dict):
        return {
            _mapped(key, change): _mapped(each, change, _lead_of(key, value))
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        pairs = zip([None, *value], value, strict=False)
        return [_mapped(each, change, lead or _question(before)) for before, each in pairs]
    if isinstance(value, int | float) and 100 <= value < 10**19 and value % 1 == 0:
        digits = str(int(value))
        if (changed := change(digits, lead)) != digits:
            return int(changed) if changed.isdigit() else changed
    return value


def _lead_of(key: object, record: dict[Any, Any]) -> str:
    """As JSON would have it. The other keys tell whether a "name" is a person's."""
    others = " ".join(map(str, record)) if key == "name" else ""
    return f'{others[:_LONGEST_LEAD]}, "{str(key)[-_LONGEST_LEAD:]}": "'


def _question(before: Any) -> str:
    """A message may be the bare answer to the one before it."""
    end = before[-_LONGEST_LEAD:] if isinstance(before, str) else ""
    return end.rstrip() + "\n" if _SENTENCE_END.search(end) else ""
