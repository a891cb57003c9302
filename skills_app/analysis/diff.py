"""What changed between two texts, word by word or line by line."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

import regex

# Chinese has no spaces, so each character is a word. Otherwise a whole clause shows as replaced.
_WORDS = regex.compile(r"(?:(?!\p{Han})[\w'’])+|[^\S\n]+|\X")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Matching is quadratic, so a rewritten passage with more pairs than this shows as replaced whole.
_MOST_PAIRS = 1_000_000


class Segment(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def diff_words(old: str, new: str) -> list[Segment]:
    """Two texts as one run of segments, each kept, added or removed."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    segments: list[Segment] = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            segments.append(Segment("same", "".join(before[i:j])))
        else:
            segments += _diff_passage("".join(before[i:j]), "".join(after[k:m]))
    return [
        Segment(kind, "".join(segment.text for segment in run))
        for kind, run in groupby((s for s in segments if s.text), key=lambda s: s.kind)
    ]


def diff_whole(old: str, new: str) -> list[Segment]:
    """One value in place of another, for those whose parts mean nothing alone."""
    return [segment for segment in _replace([old], [new]) if segment.text]


def diff_lines(old: str, new: str) -> list[Segment]:
    """The lines that differ, among a few neighbours, with invisible characters spelt out."""
    before, after = (
        _INVISIBLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text).splitlines(keepends=True)
        for text in (old, new)
    )
    segments: list[Segment] = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(2):
        segments += [Segment("same", "…\n")] if segments else []
        for tag, i, j, k, m in group:
            same = [Segment("same", "".join(before[i:j]))]
            segments += same if tag == "equal" else _replace(before[i:j], after[k:m])
    return [segment for segment in segments if segment.text]


def _diff_passage(old: str, new: str) -> Iterator[Segment]:
    before, after = _WORDS.findall(old), _WORDS.findall(new)
    too_long = len(before) * len(after) > _MOST_PAIRS
    blocks = [] if too_long else SequenceMatcher(None, before, after, False).get_matching_blocks()
    i = k = 0
    for start_before, start_after, size in blocks:
        same = "".join(before[start_before : start_before + size])
        # A space that two rewritten phrases happen to share would only chop them up.
        if not same.strip(" "):
            continue
        yield from _replace(before[i:start_before], after[k:start_after])
        yield Segment("same", same)
        i, k = start_before + size, start_after + size
    yield from _replace(before[i:], after[k:])


def _replace(before: list[str], after: list[str]) -> Iterator[Segment]:
    yield Segment("removed", "".join(before))
    yield Segment("added", "".join(after))
