"""One spelling for what can be written many ways, without losing the place in the original."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from text_to_num import text2num

HAN = "\u3400-\u9fff"
# `\b` finds no edge between a Chinese character and a Latin letter or a digit.
START, END = "(?<![a-z0-9])", "(?![a-z0-9])"


class Mention(NamedTuple):
    """Characters of a message that say something."""

    start: int
    end: int
    # Everything that they may mean, likeliest first: "at 7" is 07:00 or 19:00.
    readings: tuple[Any, ...] = ()
    # Whether the first reading can be acted on. Any reading can explain a model's value.
    sure: bool = True

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


class _FlatCharacters(dict[int, str]):
    def __missing__(self, point: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(point))
        bare = "".join(part for part in parts if not unicodedata.combining(part)).lower()
        self[point] = bare if len(bare) == 1 else chr(point)
        return self[point]


_FLAT = _FlatCharacters(zip(map(ord, "‘’“”‐‑–—−〜"), "''\"\"-----~", strict=True))


def flatten(text: str) -> str:
    """Without case, width or accents, and of the same length, so that places carry over."""
    return text.lower() if text.isascii() else text.translate(_FLAT)


def either(words: Iterable[str]) -> str:
    """A pattern for any of the words, which prefers the longest."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_TO_99 = rf"(?:{_TENS}(?:[ -](?:{_ONES})\b)?|{_TEENS}|{_ONES})\b"
_TO_999 = rf"(?:(?:a|{_TO_99}) hundred\b(?: (?:and )?{_TO_99})?|{_TO_99})"
_GROUP = rf"(?:a|{_TO_999}) (?:thousand|million)\b"
_CARDINAL = rf"{_GROUP}(?:,? {_GROUP})?(?:,? (?:and )?{_TO_999})?|{_TO_999}"
_ODD_ORDINALS = {
    "first": "one",
    "second": "two",
    "third": "three",
    "fifth": "five",
    "eighth": "eight",
    "ninth": "nine",
    "twelfth": "twelve",
    "twentieth": "twenty",
    "thirtieth": "thirty",
}
_FIRST_NINE = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_ENGLISH = re.compile(
    rf"""{START}(?=[adefnostz])(?:
      (?P<ordinal>(?:(?:twenty|thirty)[ -])?(?:{_FIRST_NINE})|twelfth|(?:twent|thirt)ieth
        |(?:{_TEENS})th)
    | (?P<times>double|triple)[ ](?P<repeated>{_ONES}|zero|oh|[0-9])
    | (?P<cardinal>(?-x:{_CARDINAL}))
    | zero | nought | oh(?=[ -](?:{_ONES}|oh|zero|double|triple)\b(?![ ](?:more|of)\b))
    | (?<=[^,.!?][ -])oh(?=[,.!?]|$)
    ){END}""",
    re.VERBOSE | re.ASCII,
)
_HAN_DIGITS = dict(zip("零〇幺一二两兩三四五六七八九", "00112223456789", strict=True))
# Two are taken alone, or 周三三点 would be read as 33 and 三块五一个 as 51.
_CHINESE = re.compile(
    "(?:(?<=周)|(?<=星期)|(?<=礼拜))[一二三四五六]|(?<=块)[一二三四五六七八九](?=一)"
    "|[零〇幺一二两兩三四五六七八九十][零〇幺一二两兩三四五六七八九十百千万亿]{0,39}"
    "|[壹贰叁肆伍陆柒捌玖][拾佰仟万][零壹贰叁肆伍陆柒捌玖拾佰仟万]{0,20}"
)


def _english(match: re.Match[str]) -> str:
    if match["ordinal"]:
        words = re.split("[ -]", match[0])
        words[-1] = _ODD_ORDINALS.get(words[-1], words[-1].removesuffix("th"))
        return _cardinal(" ".join(words)) + "th"
    if repeated := match["repeated"]:
        digit = repeated if repeated.isdigit() else _cardinal(repeated.replace("oh", "zero"))
        return digit * (2 if match["times"] == "double" else 3)
    return _cardinal(match[0]) if match["cardinal"] else "0"


@lru_cache(maxsize=1024)
def _cardinal(words: str) -> str:
    try:
        return str(text2num(re.sub(r"\ba\b", "one", words).replace(",", ""), "en"))
    except ValueError:
        return words


@lru_cache(maxsize=1024)
def _chinese(run: str) -> str:
    if all(character in _HAN_DIGITS for character in run):
        digits = [_HAN_DIGITS[character] for character in run]
        # 两三个 is "two or three".
        return " ".join(digits) if run in ("一两", "两三", "三四", "五六") else "".join(digits)
    import cn2an

    try:
        return str(int(cn2an.cn2an(run.replace("兩", "两"), "smart")))
    except (ValueError, LookupError):
        return run


class Digitised:
    """Flat text with its number words as digits, so that each reader needs one grammar."""

    def __init__(self, flat: str) -> None:
        found = [(*match.span(), _english(match)) for match in _ENGLISH.finditer(flat)]
        if not flat.isascii():
            found += [(*match.span(), _chinese(match[0])) for match in _CHINESE.finditer(flat)]
        pieces: list[str] = []
        # Where each run of digits is in the new text, and where its words were in the old.
        self._moves = [(0, 0, 0, 0)]
        for start, end, digits in sorted(found):
            _, length, _, taken = self._moves[-1]
            touching = flat[max(0, start - 1) : start].isdigit() or 0 < start == taken
            before = flat[taken:start] + " " * touching
            pieces += [before, digits, " " * flat[end : end + 1].isdigit()]
            at = length + len(before)
            self._moves.append((at, at + len(digits) + len(pieces[-1]), start, end))
        self.text = "".join(pieces) + flat[self._moves[-1][3] :]
        self._starts = [move[0] for move in self._moves]

    def mention(self, start: int, end: int, readings: Iterable[Any], sure: bool = True) -> Mention:
        """The original's characters that stand behind a stretch of `text`."""
        return Mention(*self._original(start, end), tuple(readings), sure)

    def _original(self, start: int, end: int) -> tuple[int, int]:
        if len(self._moves) == 1:
            return start, end
        _, stop, old_start, old_end = self._moves[bisect_right(self._starts, start) - 1]
        first = old_start if start < stop else old_end + start - stop
        _, stop, _, old_end = self._moves[bisect_right(self._starts, end - 1) - 1]
        return first, old_end + max(0, end - stop)
