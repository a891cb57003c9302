"""Rows from a CSV file, a workbook, JSON Lines or a paste, and the columns that they mean."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from itertools import islice
from typing import Any, NamedTuple

from skills_app.core.finding import BadInput, at, bad_input
from skills_app.core.text import gist
from skills_app.formats.documents import read_json, read_json_lines
from skills_app.formats.files import checked_size, decode, open_zip
from skills_app.formats.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS
from skills_app.formats.tables_out import unguard

# For each field, the headers that name it, likeliest first.
Headers = Mapping[str, str]

_SEPARATORS = ",\t;|，"
# Titles and notes may stand above the header.
_HEADER_WITHIN = 30
_ASIDE = re.compile(r"[(（][^()（）]*[)）]\s*$")
csv.field_size_limit(MOST_BYTES)


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    # The sheet's name, in a workbook that has several.
    sheet: str
    # Without blank ones.
    rows: list[Row]


class Layout(NamedTuple):
    # The header's place among the rows, or -1 if there is none.
    header: int
    columns: dict[str, int]


def read_tables(name: str, data: bytes, headers: Headers) -> list[Table]:
    """`headers` only helps to tell which character separates the columns."""
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise bad_input("workbook_old")
    text = decode(checked_size(data))
    if name.lower().endswith((".json", ".jsonl", ".ndjson")) or re.match(r'\s*\[?\s*\{\s*"', text):
        return [Table("", _kept(_records(text)))]
    return [Table("", _kept(_separated(text, headers)))]


def find_layout(rows: list[Row], headers: Headers, needed: tuple[str, ...]) -> Layout | None:
    names = {field: [gist(name) for name in each.split(",")] for field, each in headers.items()}
    for place, row in enumerate(rows[:_HEADER_WITHIN]):
        cells = [gist(_ASIDE.sub("", cell[:100])) for cell in row.cells]
        found = {
            field: next(name for name in known if name in cells)
            for field, known in names.items()
            if any(name in cells for name in known)
        }
        if all(field in found for field in needed):
            for name in found.values():
                if cells.count(name) > 1:
                    with at(row=row.number):
                        raise bad_input("column_twice", name=row.cells[cells.index(name)])
            return Layout(place, {field: cells.index(name) for field, name in found.items()})
    return None


def _kept(rows: Iterator[Row]) -> list[Row]:
    kept = list(islice((r for r in rows if any(cell.strip() for cell in r.cells)), MOST_ROWS + 2))
    if len(kept) > MOST_ROWS + 1:
        raise bad_input("too_many_rows", most=MOST_ROWS)
    return kept


def _separated(text: str, headers: Headers) -> Iterator[Row]:
    declared = re.match(r'"?sep=(.)"?[^\S\r\n]*(?=[\r\n])', text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text[:200_000], headers)
    try:
        return iter(_split(text, separator, csv.QUOTE_MINIMAL))
    except BadInput:
        if separator != "\t":
            raise
        # Copying from a spreadsheet leaves a cell's own quotation marks as they are.
        return iter(_split(text, separator, csv.QUOTE_NONE))


def _split(text: str, separator: str, quoting: Any) -> list[Row]:
    rows: list[Row] = []
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=quoting,
        strict=True,
        skipinitialspace=True,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells) and len(rows) < 2 * MOST_ROWS:
                rows.append(Row(number, [unguard(re.sub(r"\r+\n", "\n", c)) for c in cells]))
    except csv.Error as error:
        with at(row=number + 1):
            raise bad_input("csv_quotes") from error
    return rows


def _separator(text: str, headers: Headers) -> str:
    """The one that reveals the most known headers, or else the most even columns."""
    known = {gist(name) for each in headers.values() for name in each.split(",")}

    def merit(separator: str) -> tuple[int, int, bool]:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        rows = [row for row in islice(lines, 2 * _HEADER_WITHIN) if len(row) > 1]
        named = [sum(gist(cell[:100]) in known for cell in row[:MOST_COLUMNS]) for row in rows]
        even = max(Counter(map(len, rows)).values(), default=0)
        return max([0, *(count for count in named if count > 1)]), even, separator == "\t"

    return max(_SEPARATORS, key=merit)


def _records(text: str) -> Iterator[Row]:
    is_list = text.lstrip().startswith("[")
    records = list(enumerate(read_json(text), 1)) if is_list else read_json_lines(text)
    for number, record in records:
        if not isinstance(record, dict):
            with at(row=number):
                raise bad_input("record_not_object")
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if len(keys) > MOST_COLUMNS:
        raise bad_input("too_many_columns", most=MOST_COLUMNS)
    yield Row(0, keys)
    for number, record in records:
        yield Row(number, [cell_text(record.get(key)) for key in keys])


def _workbook(data: bytes) -> list[Table]:
    from openpyxl import load_workbook

    open_zip(data)
    try:
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return [Table(s.title if len(sheets) > 1 else "", _kept(_sheet_rows(s))) for s in sheets]
    except BadInput:
        raise
    # A damaged workbook fails in zip, XML or openpyxl's own code, with no common base.
    except Exception as error:
        raise bad_input("workbook_damaged") from error


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    # Some programs write a size that is too small, and others the whole grid's.
    sheet.reset_dimensions()
    for number, cells in enumerate(islice(sheet.iter_rows(), 1 << 20), 1):
        texts = [unescape(_shown(cell)) for cell in cells[:MOST_COLUMNS]]
        yield Row(number, texts)


def _shown(cell: Any) -> str:
    """As the spreadsheet shows it: the number 123 with the format 00000 is 00123."""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return cell_text(cell.value)


def cell_text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
