"""How an edit to a text is marked."""

from itertools import pairwise
from random import Random

import pytest

from skills_app.analysis.diff import diff_lines, diff_words

PIECES = [
    "parcel",
    "late",
    "it's",
    " ",
    " ",
    "\n",
    "\r\n",
    "\t",
    "地",
    "址",
    "。",
    "👩‍💻",
    "e\u0301",
]


def marked(segments):
    marks = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    return "".join(marks[kind].format(text) for kind, text in segments)


def without(kind, segments):
    return "".join(each.text for each in segments if each.kind != kind)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("", "", ""),
        ("", "New.", "[+New.]"),
        ("Finds a parcel.", "Finds a late parcel.", "Finds a [+late ]parcel."),
        ("Finds a parcel.", "Finds a parcels.", "Finds a [-parcel][+parcels]."),
        ("It's here", "It'll here", "[-It's][+It'll] here"),
        ("修改收货地址", "修改配送地址", "修改[-收货][+配送]地址"),
        ("one two", "three four", "[-one two][+three four]"),
        ("Kept.\nGone.\nKept too.", "Kept.\nKept too.", "Kept.\n[-Gone.\n]Kept too."),
    ],
)
def test_whole_words_and_single_chinese_characters_are_marked(old, new, shown):
    assert marked(diff_words(old, new)) == shown


def test_a_word_diff_spells_both_texts_in_as_few_segments_as_it_can():
    random = Random(1)
    for _ in range(400):
        old, new = ("".join(random.choices(PIECES, k=random.randint(0, 14))) for _ in range(2))
        segments = diff_words(old, new)
        assert (without("added", segments), without("removed", segments)) == (old, new)
        assert all(each.text for each in segments)
        assert all(a.kind != b.kind for a, b in pairwise(segments))
        assert marked(diff_words(old, old)) == old


def test_a_passage_too_long_to_match_is_shown_as_replaced_whole():
    old = "word " * 600
    assert diff_words(old, f"{old}more") == [("removed", old), ("added", f"{old}more")]


def test_a_line_diff_keeps_two_neighbours_and_marks_what_it_skips():
    old = "".join(f"{letter}\n" for letter in "abcdefghij")
    new = old.replace("a", "A").replace("j", "J")
    assert marked(diff_lines(old, new)) == "[-a\n][+A\n]b\nc\n…\nh\ni\n[-j\n][+J\n]"
    assert diff_lines(old, old) == []


def test_a_line_diff_spells_out_what_cannot_be_seen():
    assert marked(diff_lines("pay", "p\u200bay")) == "[-pay][+p<U+200B>ay]"
