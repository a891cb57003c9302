"""Bytes as text."""

import math
import re

from charset_normalizer import CharsetMatch, from_bytes

from skills_app.core.finding import bad_input

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
_FENCED = re.compile(r"(\s*)(`{3,})[\w-]*[ \t]*(\r?\n.*\n)\2\s*", re.DOTALL)


def decode(data: bytes) -> str:
    """Text in any encoding that editors and Excel write."""
    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    best = min(found, key=_unlikelihood, default=None)
    if best is None or _is_garbled(best) or "\0" in (text := str(best)):
        raise bad_input("file_not_text")
    return text.lstrip("\ufeff")


def unfenced(text: str) -> str:
    """Without the code fence that comes along from a chat or a wiki. Line numbers stay."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[3] if fenced else text


def _unlikelihood(match: CharsetMatch) -> tuple[bool, bool]:
    """In a short file the library's scores can favour Chinese for “Noël”, and the reverse."""
    return "utf_8" not in match.could_be_from_charset, _is_garbled(match)


def _is_garbled(match: CharsetMatch) -> bool:
    """Nearly any bytes are valid Windows-1252, but no Western word has four accents in a row."""
    return match.encoding == "cp1252" and bool(re.search(r"[^\0-\x7f\xa0–—…•·]{4}", str(match)))
