"""Rows from a CSV file, a workbook, JSON Lines or a paste, and the columns that they mean."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from skills_app.core.finding import BadInput, at, bad_input
from skills_app.core.text import gist
from skills_app.formats.tables_out import unguard
from skills_app.formats.text import Decoder, unfenced
from skills_app.formats.workbooks import read_workbook
from skills_app.wire.documents import read_json, read_json_lines
from skills_app.wire.files import checked_size
from skills_app.wire.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS

# For each field, the headers that name it, likeliest first.
Headers = Mapping[str, str]

_SEPARATORS = ",\t;|，"
# Titles and notes may stand above the header.
_HEADER_WITHIN = 30
_ASIDE = re.compile(r"[(（][^()（）]*[)）]\s*$")
_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")
_JSON = re.compile(r'\s*+\[?\s*+\{\s*"')
_JSON_WRAPPED = re.compile(r'\s*\{\s*"(?:cases|tests|data|rows)"\s*:\s*\[')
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
    # Only in separated text can a stray comma push cells into the wrong columns.
    is_separated: bool = False

    def check(self, row: Row, header: list[str], read: Iterable[int]) -> None:
        """Refuses a row whose cells, in the columns that are `read`, are not what was meant."""
        if self.is_separated and header and any(map(str.strip, row.cells[len(header) :])):
            raise bad_input("row_too_wide")
        for cell in map(row.cell, read):
            if cell.startswith("#") and _ERROR.fullmatch(cell):
                raise bad_input("cell_error", value=cell)


class Layout(NamedTuple):
    # The header's place among the rows, or -1 if there is none.
    header: int
    columns: dict[str, int]


def read_tables(name: str, data: bytes, headers: Headers, decoder: Decoder) -> list[Table]:
    """The tables in a file. `headers` only helps to tell which character separates the columns."""
    if checked_size(data).startswith(b"PK\x03\x04"):
        sheets = read_workbook(data)
        return [Table(title if len(sheets) > 1 else "", _kept(rows)) for title, rows in sheets]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise bad_input("workbook_old")
    text = unfenced(decoder.text(name, data))
    if name.lower().endswith((".json", ".jsonl", ".ndjson")) or _JSON.match(text):
        return [Table("", _kept(_records(text)))]
    return [Table("", _separated(text, headers), is_separated=True)]


def find_layout(rows: list[Row], headers: Headers, needed: tuple[str, ...]) -> Layout | None:
    names = {field: [gist(name) for name in each.split(",")] for field, each in headers.items()}
    known = {name for each in names.values() for name in each}
    for place, row in enumerate(rows[:_HEADER_WITHIN]):
        cells = [_heading(cell, known) for cell in row.cells]
        found: dict[str, str] = {}
        for field, spellings in names.items():
            free = (name for name in spellings if name in cells and name not in found.values())
            if name := next(free, None):
                found[field] = name
        if all(field in found for field in needed):
            for name in found.values():
                if cells.count(name) > 1:
                    with at(row=row.number):
                        raise bad_input("column_twice", name=row.cells[cells.index(name)])
            return Layout(place, {field: cells.index(name) for field, name in found.items()})
    return None


def cell_text(value: Any) -> str:
    """A JSON value as a cell would hold it."""
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _heading(cell: str, known: set[str]) -> str:
    """“Message (required)” is the message."""
    whole = gist(cell[:100])
    return whole if whole in known else gist(_ASIDE.sub("", cell[:100]))


def _kept(rows: Iterable[tuple[int, list[str]]]) -> list[Row]:
    kept: list[Row] = []
    for number, cells in rows:
        if not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[MOST_COLUMNS:])):
            with at(row=number):
                raise bad_input("too_many_columns", most=MOST_COLUMNS)
        # One more, for the header.
        if len(kept) > MOST_ROWS:
            raise bad_input("too_many_rows", most=MOST_ROWS)
        kept.append(Row(number, cells[:MOST_COLUMNS]))
    return kept


def _separated(text: str, headers: Headers) -> list[Row]:
    declared = re.match(r'"?sep=([^"\r\n])"?[^\S\r\n]*(?=[\r\n])', text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text[:200_000], headers)
    try:
        rows = _kept(_split(text, separator, csv.QUOTE_MINIMAL))
    except BadInput as error:
        if separator != "\t" or error.problems[0].finding.code != "csv_quotes":
            raise
        # Copying from a spreadsheet leaves a cell's own quotation marks as they are.
        rows = _kept(_split(text, separator, csv.QUOTE_NONE))
    return [Row(row.number, list(map(_as_typed, row.cells))) for row in rows]


def _split(text: str, separator: str, quoting: Any) -> Iterator[tuple[int, list[str]]]:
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
            if any(cells):
                yield number, cells
    except csv.Error as error:
        with at(row=number + 1):
            raise bad_input("csv_quotes") from error


def _as_typed(cell: str) -> str:
    # Other programs keep leading zeros from Excel by writing ="00123".
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]
    return unguard(re.sub(r"(?<!\r)\r+\n", "\n", cell) if "\r" in cell else cell)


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


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    if _JSON_WRAPPED.match(text):
        records = list(enumerate(next(iter(read_json(text).values())), 1))
    elif text.lstrip().startswith("["):
        records = list(enumerate(read_json(text), 1))
    else:
        records = read_json_lines(text)
    for number, record in records:
        if not isinstance(record, dict):
            with at(row=number):
                raise bad_input("record_not_object")
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if len(keys) > MOST_COLUMNS:
        raise bad_input("too_many_columns", most=MOST_COLUMNS)
    yield 0, keys
    for number, record in records:
        yield number, [cell_text(record.get(key)) for key in keys]
