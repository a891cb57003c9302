"""What an argument's value is, apart from any conversation."""

import re
from decimal import Decimal
from typing import Any

from skills_app.core.text import fold

# No leading zeros and no exponent: "00123" and "1e3" are codes.
_NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]{1,30})?")


def as_number(value: Any) -> Decimal | None:
    """The number that 2, 2.0 and "2" all are."""
    if isinstance(value, str):
        text = fold(value).strip()
        return Decimal(text) if _NUMERAL.fullmatch(text) else None
    if isinstance(value, int | float) and not isinstance(value, bool):
        number = Decimal(repr(value) if isinstance(value, float) else value)
        return number if number.is_finite() else None
    return None


def same_value(expected: Any, actual: Any) -> bool:
    """Equal but for case, width, spacing, the type of a number and the order of a list."""
    return _plain(expected) == _plain(actual)


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(sorted(f"{key!r}:{_plain(value[key])}" for key in value)) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(sorted(map(_plain, value))) + "]"
    if (number := as_number(value)) is not None:
        return str(number.as_integer_ratio())
    return "null" if value is None else repr(" ".join(fold(str(value)).split()))
