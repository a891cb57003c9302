"""Bytes as text."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import chardet

from skills_app.core.finding import BadInput, at, bad_input
from skills_app.core.lint.credentials import without_secrets
from skills_app.core.text import storable

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
# What Excel and Notepad write on Windows, from one country to the next.
_LOCAL = (
    "gb18030",
    "big5hkscs",
    "cp932",
    "iso2022_jp_2",
    "cp949",
    "cp874",
    *(f"cp125{n}" for n in range(8)),
)
# Python lists these beside the encodings, but no file is saved in them.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "charmap")
# Every encoding reads these alike, and many of them would outvote the few lines that differ.
_PLAIN_LINE = re.compile(rb"(?<![^\r\n])[^\0\r\n\x1b\x80-\xff]{4,}[\r\n]+")
_LINES_WEIGHED = 100
_LONGEST_SAMPLE = 160
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_FENCED = re.compile(r"(\s*)(`{3,})[\w-]*[ \t]*(\r?\n.*\n)\2\s*", re.DOTALL)


class Reading(NamedTuple):
    """How a file that is not Unicode was read, with a line by which a person can judge that."""

    file: str
    encoding: str
    line: int | None = None
    # Empty if the file could not be read.
    sample: str = ""


Tell = Callable[[Reading], None]


@dataclass(frozen=True)
class Decoder:
    # Replaces the guess. A file in Unicode needs none, so it may stand beside one that does.
    encoding: str = ""
    tell: Tell | None = None

    def text(self, file: str, data: bytes) -> str:
        """Text in any encoding that editors and Excel write."""
        found = chardet.detect(
            _PLAIN_LINE.sub(b"", data),
            max_bytes=len(data) + 1,
            include_encodings=_UNICODE + _LOCAL,
            no_match_encoding=None,
            compat_names=False,
        )["encoding"]
        # It names none for text with control characters, such as a pasted terminal log.
        encoding = found if found in _UNICODE else self.encoding or found or "utf-8-sig"
        try:
            text = data.decode(encoding, "surrogatepass")
        except UnicodeDecodeError as error:
            with at(line=data.count(b"\n", 0, error.start) + 1):
                raise self._refusal(file) from error
        if "\0" in text:
            raise self._refusal(file)
        text = storable(text)
        if not encoding.startswith("utf") and not text.isascii():
            self._tell(Reading(file, encoding, *_sample(text)))
        return text

    def _refusal(self, file: str) -> BadInput:
        self._tell(Reading(file, self.encoding or "utf-8"))
        if self.encoding:
            return bad_input("encoding_unfit", encoding=self.encoding)
        return bad_input("file_not_text")

    def _tell(self, reading: Reading) -> None:
        if self.tell:
            self.tell(reading)


GUESSING = Decoder()


def decode(data: bytes) -> str:
    """Bytes as text. For text that nobody previews, such as the names in a zip."""
    return GUESSING.text("", data)


def known_encoding(name: str) -> str:
    """The usual spelling of an encoding's name. Empty stays empty."""
    if not name:
        return ""
    with suppress(LookupError, ValueError):
        # Encoding fails for what is no text encoding, such as `hex`.
        if "a".encode(name) and (usual := codecs.lookup(name).name) not in _NOT_FOR_FILES:
            return usual
    raise bad_input("encoding_unknown", name=storable(name[:50]))


def unfenced(text: str) -> str:
    """Without the code fence that comes along from a chat or a wiki. Line numbers stay."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[3] if fenced else text


def _sample(text: str) -> tuple[int, str]:
    """The early line with the most letters that a wrong encoding would change, and its number."""
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    telling = (
        (number, _shortened(without_secrets(line))) for number, line in lines if not line.isascii()
    )
    early = islice(telling, _LINES_WEIGHED)
    number, line = max(early, key=lambda each: len(set(_NOT_ASCII.findall(each[1]))))
    # A terminal would obey control characters.
    return number, "".join(c if c.isprintable() else " " if c.isspace() else "�" for c in line)


def _shortened(line: str) -> str:
    first = next((found.start() for found in _NOT_ASCII.finditer(line)), 0)
    start = max(0, min(first - _LONGEST_SAMPLE // 4, len(line) - _LONGEST_SAMPLE))
    return line[start : start + _LONGEST_SAMPLE]
