"""Tables that open in Excel with every cell as the text that it is."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from skills_app.core.finding import bad_input

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# What Excel would run as a formula, or turn into a number or a date. ISO dates are safe.
_UNSAFE = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|\s|(?!\d{4}-\d\d-\d\d\Z)\d[\d.,:/eE% -]*\Z)")
# XML has no way to write these, so Excel spells them _x001B_.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL = 32_767
# Excel counts an emoji as two characters.
_CUT_AT = 16_000
_CUT_NOTE = "… (cut short; the CSV file has all of it)"
_WIDTHS = (50, 24)


def write_table(kind: str, rows: Iterable[Sequence[str]]) -> bytes:
    """Rows as a file. `kind` is a key of `CONTENT_TYPES`. The first row is the header."""
    return _xlsx(rows) if kind == "xlsx" else _csv(rows)


def cut_to_fit(row: Sequence[str]) -> list[str]:
    """The row, with long cells cut short.

    For a workbook, which is refused if a cell is too long.
    """
    return [cell if len(cell) <= _CUT_AT else cell[:_CUT_AT] + _CUT_NOTE for cell in row]


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _UNSAFE.match(cell) else cell


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    guarded = ([f"'{cell}" if _UNSAFE.match(cell) else cell for cell in row] for row in rows)
    # All quoted, so that an Excel which splits on semicolons finds no new cell inside one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(guarded)
    # Without the byte-order mark, Excel garbles Chinese.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(rows: Iterable[Sequence[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font

    escaped = [
        [_NOT_XML.sub(lambda m: f"_x{ord(m[0]):04X}_", text) for text in row] for row in rows
    ]
    if any(len(text) > _LONGEST_CELL for row in escaped for text in row):
        raise bad_input("cell_too_long", most=_LONGEST_CELL)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for letter in "ABCDEFGHIJ":
        sheet.column_dimensions[letter].width = _WIDTHS[letter != "A"]
        # Rows that people add are text too, and keep their zeros.
        sheet.column_dimensions[letter].number_format = "@"
    for number, row in enumerate(escaped):
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
            if number == 0:
                cell.font = Font(bold=True)
        sheet.append(cells)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
