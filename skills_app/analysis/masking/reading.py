"""Text as a person would read it, with the way back to where each character was written."""

import html
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

# Scripts that put no space between a word and the next, as the inside of a `regex` set.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}"

# The characters from one place up to another, and what to write instead.
Edit = tuple[int, int, str]

_NARROW = {
    **{point + 0xFEE0: point for point in range(0x21, 0x7F)},
    **{
        point: ord("0") + unicodedata.decimal(chr(point))
        for point in range(0x660, 0x1100)
        if chr(point).isdecimal()
    },
    **dict.fromkeys(map(ord, "‐‑‒–—−"), ord("-")),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    ord("’"): ord("'"),
    # The one letter whose lower case is longer.
    ord("İ"): ord("I"),
}
_TO_NARROW = re.compile(f"[{re.escape(''.join(map(chr, _NARROW)))}]")
_NEXT_BYTE = "(?:%[89ab][0-9a-f])"
# JSON inside JSON has more backslashes, and a link inside a link has %25. Links never escape a
# letter or a digit, so the number in "5%13912345678" is left whole.
_ESCAPE = re.compile(
    r'\\{1,8}(?:u[0-9a-fA-F]{4}|[nrtbf"/])'
    r"|%(?i:(?:25)?(?:0[9ad]|2[0-9a-f]|3[a-f]|40|5[b-f]|7[b-e])"
    rf"|[cd][0-9a-f]{_NEXT_BYTE}|e[0-9a-f]{_NEXT_BYTE}{{2}})"
    r"|&(?:#[0-9]{2,5}|#x[0-9a-fA-F]{2,4}|nbsp|commat|plus|quot);"
    r"|\+(?<=[0-9]\+)(?=[0-9]{2,6}(?![0-9]))"
)


class Reading:
    """`lead` is what came before, such as a key or a question. It is read, and never edited."""

    def __init__(self, written: str, lead: str = "") -> None:
        self.written, self.start = written, len(lead)
        self._edges: list[int] = []
        text = lead + self._unescaped()
        self.cased = text if text.isascii() else _TO_NARROW.sub(_narrowed, text)
        self.plain = self.cased.lower()

    def as_written(self, at: int) -> str:
        return self.written[self._edge(at) : self._edge(at + 1)]

    def edited(self, edits: Iterable[Edit]) -> str:
        pieces, done = [], 0
        for start, end, instead in sorted(edits):
            pieces += [self.written[done : self._edge(start)], instead]
            done = self._edge(end)
        return "".join(pieces) + self.written[done:]

    def _edge(self, at: int) -> int:
        return self._edges[at - self.start] if self._edges else at - self.start

    def _unescaped(self) -> str:
        pieces, done = [], 0
        for escape in _ESCAPE.finditer(self.written):
            # The digit before this plus was the end of another escape.
            if escape[0] == "+" and escape.start() == done:
                continue
            pieces += [self.written[done : escape.start()], _meant(escape[0])]
            self._edges += range(done, escape.start() + 1)
            done = escape.end()
        if pieces:
            self._edges += range(done, len(self.written) + 1)
        return "".join(pieces) + self.written[done:]


def _narrowed(character: re.Match[str]) -> str:
    return character[0].translate(_NARROW)


def _meant(escape: str) -> str:
    """Always one character."""
    if escape[0] == "\\":
        code = escape.lstrip("\\")
        return chr(int(code[1:], 16)) if code[0] == "u" else "\n" if code.isalpha() else code
    return (html.unescape(unquote(unquote(escape.replace("+", " ")))) or " ")[0]
