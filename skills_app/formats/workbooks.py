"""The cells of an xlsx workbook, as Excel shows them."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from skills_app.core.finding import BadInput, bad_input
from skills_app.core.text import storable
from skills_app.formats.archives import unzip, zipped
from skills_app.formats.shown import shown, shown_text
from skills_app.wire.limits import MOST_CELLS

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def read_workbook(data: bytes) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible sheet's name, and its rows that hold anything, with their numbers."""
    from openpyxl import load_workbook

    parts = {member.path: member.data for member in unzip(data)}
    # No spreadsheet writes entities, and they can expand a hundredfold.
    if any(b"<!ENTITY" in part for path, part in parts.items() if path.endswith(".xml")):
        raise bad_input("workbook_entities")
    try:
        # Packed again, because openpyxl trusts the sizes that a zip declares.
        checked = io.BytesIO(zipped(parts, zipfile.ZIP_STORED))
        book = load_workbook(checked, read_only=True, data_only=True, keep_links=False)
        reader = _SheetReader(parts)
        sheets = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return [(sheet.title, list(reader.rows(sheet))) for sheet in sheets]
    except BadInput:
        raise
    # A damaged workbook fails in zip, XML or openpyxl's own code, with no common base.
    except Exception as error:
        raise bad_input("workbook_damaged") from error


class _SheetReader:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self._parts = parts
        self._cells_left = MOST_CELLS

    def rows(self, sheet: Any) -> Iterator[tuple[int, list[str]]]:
        # Some programs write a size that is too small, and others the whole grid's.
        sheet.reset_dimensions()
        starts, epoch = self._merges(sheet), sheet.parent.epoch
        spanning: dict[int, tuple[int, str]] = {}
        for number, cells in enumerate(sheet.iter_rows(), 1):
            self._cells_left -= 1 + len(cells) + len(spanning)
            if self._cells_left < 0:
                raise bad_input("too_many_cells", most=MOST_CELLS)
            texts = {at: _text(c, epoch) for at, c in enumerate(cells) if c.value is not None}
            if not texts:
                continue
            # A cell merged downwards speaks for every row that it spans.
            spanning = {at: span for at, span in spanning.items() if span[0] >= number}
            for at, last in starts.get(number, {}).items():
                spanning[at] = last, texts.get(at, "")
            texts |= {at: text for at, (_, text) in spanning.items() if text}
            yield number, [texts.get(at, "") for at in range(max(texts) + 1)]

    def _merges(self, sheet: Any) -> dict[int, dict[int, int]]:
        """The last row of each merge, by its first row and column. Streaming leaves these out."""
        from openpyxl.utils import column_index_from_string

        found: dict[int, dict[int, int]] = {}
        for letters, first, last in _MERGED.findall(self._parts[sheet._worksheet_path]):
            column = column_index_from_string(letters.decode()) - 1
            found.setdefault(int(first), {})[column] = int(last)
        return found


def _text(cell: Any, epoch: datetime) -> str:
    if not isinstance(value := cell.value, str):
        return shown(cell, epoch)
    text = _unescaped(value) if "_x" in value else value
    return shown_text(text, cell) if cell.has_style and cell.data_type != "e" else text


def _unescaped(text: str) -> str:
    """Excel spells what XML cannot hold as _x001B_, and some programs an emoji as two such."""
    from openpyxl.utils.escape import unescape

    return storable(unescape(text))
