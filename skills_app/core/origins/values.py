"""What an argument's value is, apart from any conversation."""

import re
from decimal import Decimal
from typing import Any

from skills_app.core.text import fold, gist

# No leading zeros and no exponent: "00123" and "1e3" are codes.
_NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]{1,30})?")
_PLACEHOLDER = re.compile(
    r"n/a|n\.a\.?|none|null|nil|undefined|unknown|unspecified|tbd|tbc|todo|string|placeholder"
    r"|not[ _](?:provided|specified|given|available|applicable|known)|[?*._-]+|(?:\w+[-_])?x{3,}"
    r"|<[^<>]*>|\[[^\[\]]*\]|\$?\{+[^{}:]*\}+|(?:your|insert|enter|user)_\w+|your \w+(?: \w+)?"
    r"|未知|未提供|未指定|不详|待定|待补充|暂无|无|某某.?|请(?:提供|输入|填写).*"
)
_INVENTED = re.compile(
    r".*@example\.(?:com|org|net)|j(?:ohn|ane) doe|张三|李四|123 main st.*"
    r"|(?:[a-z]+[-_]?)?(?:12345(?:6|67|678|6789|67890)?|0{5,})|123-456-7890|13800138000"
)
# Python's own recursion gives out far deeper than any real value goes.
_DEEPEST = 100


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


def is_empty(value: Any) -> bool:
    return value is None or value in ([], (), {}) or (isinstance(value, str) and not value.strip())


def is_placeholder(value: Any, name: str) -> bool:
    """Whether it only stands where a value should: "N/A", "<order id>", the parameter's name."""
    if not isinstance(value, str):
        return False
    return gist(value) == gist(name) or _PLACEHOLDER.fullmatch(fold(value).strip()) is not None


def looks_invented(value: Any) -> bool:
    """Whether it is what forms are filled with. It is a real value if someone said it."""
    return isinstance(value, str) and _INVENTED.fullmatch(fold(value)) is not None


def _plain(value: Any, depth: int = 0) -> str:
    if depth > _DEEPEST:
        return str(id(value))
    if isinstance(value, dict):
        pairs = sorted(f"{key!r}:{_plain(each, depth + 1)}" for key, each in value.items())
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(sorted(_plain(each, depth + 1) for each in value)) + "]"
    if (number := as_number(value)) is not None:
        return "/".join(map(hex, number.as_integer_ratio()))
    return "null" if value is None else repr(" ".join(fold(str(value)).split()))
