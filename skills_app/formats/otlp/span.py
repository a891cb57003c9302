"""A span, whichever encoding it came in."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from skills_app.core.finding import BadInput, bad_input
from skills_app.core.text import storable
from skills_app.wire.documents import read_json

Fields = dict[str, Any]

_LONGEST_LABEL = 200
LONGEST_FAILURE = 2_000


@dataclass(frozen=True)
class Span:
    # In lower-case hex.
    trace_id: str
    span_id: str
    parent_id: str
    agent: str
    # Nanoseconds since 1970, or 0 if not given.
    start: int
    end: int
    attributes: dict[str, Any]
    dropped: int
    is_error: bool
    error_message: str

    @property
    def key(self) -> str:
        return f"{self.trace_id}-{self.span_id}"

    @property
    def failure(self) -> str:
        """What went wrong. Empty unless the span failed."""
        kind = self.label("error.type")
        if not (self.is_error or kind):
            return ""
        return (self.error_message or kind or "error")[:LONGEST_FAILURE]

    def label(self, *names: str) -> str:
        """The first of these attributes that holds a name or an id."""
        given = (self.attributes[name] for name in names if name in self.attributes)
        return next(filter(None, map(as_label, given)), "")

    def count(self, *names: str) -> int:
        values = (self.attributes.get(name) for name in names)
        return next((value for value in values if isinstance(value, int) and value > 0), 0)


def as_label(value: Any) -> str:
    """Fit for a database column. Empty unless the value is text or a whole number."""
    return storable(str(value))[:_LONGEST_LABEL] if type(value) in (str, int) else ""


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def mapping(value: Any) -> Fields:
    """An object, sent as such or as JSON. Empty if it is anything else."""
    value = structured_or_text(value)
    return value if isinstance(value, dict) else {}


def numbered(fields: Fields, name: str) -> list[Fields]:
    """The items of a flattened list, in order. Their numbers need not begin at 0."""
    start = f"{name}."
    items: dict[int, Fields] = defaultdict(dict)
    for key in [key for key in fields if key.startswith(start)]:
        number, _, rest = key[len(start) :].partition(".")
        if rest and number.isdecimal() and len(number) < 10:
            items[int(number)][rest] = fields[key]
    return [items[number] for number in sorted(items)]


def written_out(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def structured(value: Any, attribute: str) -> Any:
    """The conventions allow a structure to be sent as such, or as a string of JSON."""
    try:
        return read_json(value) if isinstance(value, str) else value
    except BadInput as error:
        is_cut = error.problems[0].finding.code == "json_invalid"
        code = "otlp_cut_short" if is_cut else "otlp_unstorable"
        raise bad_input(code, attribute=attribute) from error


def structured_or_text(value: Any) -> Any:
    try:
        return read_json(value) if isinstance(value, str) and value[:1] in "[{" else value
    except BadInput:
        return value


def milliseconds(start: int, end: int) -> float | None:
    return (end - start) / 1e6 if 0 < start <= end else None
