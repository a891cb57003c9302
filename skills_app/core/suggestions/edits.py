"""Small edits to a skill's wording, made by rule from the cases that it gets wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import NotFor, Wording
from skills_app.core.suggestions.phrases import Phrases
from skills_app.core.suggestions.quoting import terms_of, words_of
from skills_app.core.suggestions.trial import Mistake
from skills_app.core.text import has_chinese

_RIVALS = 3
_LINE_SIZES = (2, 3, 5)
_LINES_OF_A_SIZE = 3
_SHORTEST_SUMMARY = 4
# Where a summary goes on to claim something more, up to the end of that sentence.
_AFTERTHOUGHT = regex.compile(
    r"(?:[,;] (?:including|and|or|also|plus|as well as)\b|[，；](?:包括|以及|也|还|并))[^.!?。！？]*"
)
_SENTENCE = regex.compile(r"(?<=[.!?]\s|[。！？])")


class Edit(NamedTuple):
    """One of: a new summary, a line to add, a line to drop."""

    summary: str = ""
    use_when: str = ""
    not_for: NotFor | None = None
    drops: str = ""
    # Two lines that share a phrase would say the same thing twice.
    phrases: frozenset[str] = frozenset()

    def applied_to(self, wording: Wording) -> Wording:
        use_when = [line for line in wording.use_when if line != self.drops]
        not_for = [line for line in wording.not_for if line.text != self.drops]
        return Wording(
            summary=self.summary or wording.summary,
            use_when=tuple(dict.fromkeys([*use_when, *filter(None, [self.use_when])])),
            not_for=tuple(dict.fromkeys([*not_for, *filter(None, [self.not_for])])),
        )

    def goes_with(self, other: "Edit") -> bool:
        return not (self.summary and other.summary) and self.phrases.isdisjoint(other.phrases)


def edits_by_rule(
    catalogue: Catalogue,
    name: str,
    mistakes: Sequence[Mistake],
    phrases: Phrases,
    messages: dict[str, list[str]],
) -> list[Edit]:
    """`messages` are those of each skill's cases, by its name."""
    wording = catalogue.by_name[name].definition.wording
    lost, taken = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for mistake in mistakes:
        (lost if mistake.is_lost else taken)[mistake.rival].append(mistake.case.message)
    edits = []
    if lost:
        groups = [[message for each in lost.values() for message in each]]
        groups += [group for _, group in _largest(lost) if len(group) > 1]
        for group in groups:
            for text, used in _lines(phrases.telling(group, messages.get(name, ())), wording):
                edits.append(Edit(use_when=text, phrases=used))
        edits += [Edit(drops=line.text) for line in wording.not_for]
    for rival, group in _largest(taken):
        other = catalogue.by_name.get(rival)
        instead = rival if other else ""
        said = terms_of(" ".join(messages.get(name, ())))
        found = phrases.telling(group, messages.get(rival, ()) if other else ())
        # What the skill's own customers say cannot be what it is not for.
        for text, used in _lines([p for p in found if not terms_of(p) <= said], wording):
            edits.append(Edit(not_for=NotFor(text=text, instead=instead), phrases=used))
        for text in other.definition.wording.use_when if other else ():
            edits.append(Edit(not_for=NotFor(text=text, instead=instead)))
    if taken:
        edits += [Edit(summary=summary) for summary in _narrower(wording.summary)]
    return [edit for edit in dict.fromkeys(edits) if edit.applied_to(wording) != wording]


def _largest(groups: dict[str, list[str]]) -> list[tuple[str, list[str]]]:
    return sorted(groups.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:_RIVALS]


def _lines(phrases: list[str], wording: Wording) -> Iterator[tuple[str, frozenset[str]]]:
    for size in _LINE_SIZES:
        for start in range(0, min(len(phrases), size * _LINES_OF_A_SIZE), size):
            used = phrases[start : start + size]
            yield _line(used, has_chinese(wording.summary)), frozenset(used)


def _line(phrases: list[str], in_chinese: bool) -> str:
    """In quotation marks, since without a grammar no phrase is known to be a noun."""
    *first, last = (f"“{phrase}”" for phrase in phrases)
    if in_chinese:
        return f"用户提到{'、'.join(first)}{'或' if first else ''}{last}"
    return f"Requests about {', '.join(first)}{' or ' if first else ''}{last}"


def _narrower(summary: str) -> Iterator[str]:
    """The summary without one afterthought, or without one sentence after its first."""
    sentences = _SENTENCE.split(summary)
    shorter = [summary[: m.start()] + summary[m.end() :] for m in _AFTERTHOUGHT.finditer(summary)]
    shorter += ["".join(sentences[:at] + sentences[at + 1 :]) for at in range(1, len(sentences))]
    kept = [text.strip() for text in shorter if len(words_of(text)) >= _SHORTEST_SUMMARY]
    yield from kept[: _RIVALS * 2]
