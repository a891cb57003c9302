"""A workbook's number, date or time as its cell shows it, which is what a CSV would hold."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

# Built-in formats that show whatever is usual on the reader's own computer.
_LOCAL_DATES = {14, 22, *range(27, 37), *range(50, 59)}
# Likewise the system's long date and time, and East Asian weekdays, eras and halves of the day.
_LOCAL_PARTS = re.compile(r"\[\$-(?:F[48]00|x-sys)|aaa|上午|gge", re.IGNORECASE)
_LANGUAGE = re.compile(r"\[\$-[^\]]*\]|\[(?:DB|Nat)Num\d+\]", re.IGNORECASE)
_BARE_DOT = re.compile(r'("[^"]*"|\\.)|\.(?!0)')
_LONGEST_FORMAT = 255
_LARGEST_EXACT = 2**53


class ShownDate(str):
    """A date as its cell shows it. Keeps the day itself, since 1/2/2026 could be either of two."""

    day: date


def shown(cell: Any, epoch: datetime) -> str:
    """A value as its cell shows it.

    For a cell that holds no text. `epoch` is the day from which the workbook counts.
    """
    from openpyxl.utils.datetime import from_excel

    value, code = cell.value, _format_of(cell)
    if isinstance(value, bool):
        return str(value).upper()
    if cell.style_array.numFmtId in _LOCAL_DATES or _LOCAL_PARTS.search(cell.number_format[:255]):
        code = ""
        # openpyxl takes the East Asian ones for plain numbers.
        with suppress(TypeError, ValueError, OverflowError):
            value = from_excel(value, epoch)
    text = _formatted(value, code) if code else _in_full(value)
    if isinstance(value, datetime):
        text = ShownDate(text)
        text.day = value.date()
    return text


def shown_text(text: str, cell: Any) -> str:
    """Text as its cell shows it. A format may put words around text, as "A-"@ does."""
    code = _format_of(cell)
    return _applied(code, text) if '"' in code.rpartition(";")[2] and "@" in code else text


def _format_of(cell: Any) -> str:
    """Empty for General, which would round a long number to fit its column."""
    written = cell.number_format or ""
    code = _LANGUAGE.sub("", written) if len(written) <= _LONGEST_FORMAT else ""
    return "" if code.lower() in ("general", "@") else code


def _formatted(value: Any, code: str) -> str:
    given = value
    if isinstance(value, timedelta):
        given = value / timedelta(days=1)
    elif isinstance(value, float):
        given = _significant(value)
    if not isinstance(value, int | float):
        # xlfmt would drop the dots of dd.mm.yyyy.
        code = _BARE_DOT.sub(lambda found: found[1] or r"\.", code)
    try:
        # Accountants' formats pad with spaces, to line a column up.
        return " ".join(_applied(code, given).split())
    except (ValueError, ArithmeticError):
        return _in_full(value)


def _applied(code: str, value: Any) -> str:
    # Imported late, since the runtime library imports this module and reads no workbook.
    from xlfmt import format_value  # type: ignore[import-untyped]

    return str(format_value(value, code))


def _in_full(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if not isinstance(value, float):
        return str(value)
    # Past this, the last digits that were typed are lost, and zeros would look like them.
    return f"{_significant(value):f}" if abs(value) < _LARGEST_EXACT else f"{value:.15G}"


def _significant(value: float) -> Decimal:
    """Spreadsheets show 15 digits, so 0.1 + 0.2 is 0.3. Google Sheets writes 7 as 7.0."""
    return Decimal(int(value)) if value.is_integer() else Decimal(f"{value:.15g}")
