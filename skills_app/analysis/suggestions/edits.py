"""Small edits to a skill's wording, made by rule from the cases that it gets wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from skills_app.analysis.reading import as_read
from skills_app.analysis.suggestions.phrases import Phrases, Topic
from skills_app.analysis.suggestions.quoting import terms_of, words_of
from skills_app.analysis.suggestions.topics import topics_of
from skills_app.analysis.suggestions.tryout import Bench, Mistake, Trial
from skills_app.core.origins.words import split_name
from skills_app.core.skill import NotFor, Wording
from skills_app.core.text import has_chinese

_RIVALS = 3
_LINE_SIZES = (1, 2, 3, 4)
# Of a rival's own “use when” lines, each tried as a “not for” line.
_BORROWED = 5
_SUMMARIES = 6
_SHORTEST_SUMMARY = 4
# Where a summary goes on to claim something more, up to the end of that sentence.
_AFTERTHOUGHT = regex.compile(
    r"(?:[,;] (?:including|and|or|also|plus|as well as)\b|[，；](?:包括|以及|也|还|并))"
    r"[^.!?。！？]*"
)
_SENTENCE = regex.compile(r"(?<=[.!?]\s|[。！？])")


class Edit(NamedTuple):
    """One of: a new summary, lines to add, a “not for” line to drop."""

    summary: str = ""
    use_when: tuple[str, ...] = ()
    not_for: NotFor | None = None
    drops: str = ""
    # Two lines that share a phrase would say the same thing twice.
    phrases: frozenset[str] = frozenset()

    def applied_to(self, wording: Wording) -> Wording:
        not_for = [line for line in wording.not_for if line.text != self.drops]
        return Wording(
            summary=self.summary or wording.summary,
            use_when=tuple(dict.fromkeys([*wording.use_when, *self.use_when])),
            not_for=tuple(dict.fromkeys([*not_for, *filter(None, [self.not_for])])),
        )

    def goes_with(self, other: "Edit") -> bool:
        return not (self.summary and other.summary) and self.phrases.isdisjoint(other.phrases)


def edits_by_rule(trial: Trial, mistakes: Sequence[Mistake], phrases: Phrases) -> list[Edit]:
    wording = trial.bench.wording
    messages = defaultdict[str, list[str]](list)
    for case in trial.cases:
        for name in case.skills:
            messages[name].append(case.message)
    edits = [
        *_widening(trial.bench, [each for each in mistakes if each.is_lost], phrases, messages),
        *_narrowing(trial.bench, [m for m in mistakes if not m.is_lost], phrases, messages),
    ]
    return [edit for edit in dict.fromkeys(edits) if edit.applied_to(wording) != wording]


def _widening(
    bench: Bench, lost: list[Mistake], phrases: Phrases, messages: dict[str, list[str]]
) -> Iterator[Edit]:
    if not lost:
        return
    own, failing = messages[bench.name], [each.case.message for each in lost]
    # A word from a rival's name would only start the same quarrel from the other side.
    theirs = terms_of(" ".join(word for each in lost for word in split_name(each.rival)))
    theirs -= terms_of(bench.wording.description)
    groups = topics_of(failing, own, phrases, bench.embedder, theirs)
    # Together, the lines carry over to new messages better than the few that fix the most.
    for some in (groups, groups[:3], *([group] for group in groups)):
        lines = dict.fromkeys(_about(topics, bench.wording) for topics in some)
        used = frozenset(topic.phrase for topics in some for topic in topics)
        yield Edit(use_when=tuple(lines), phrases=used)
    for group in (failing, *(group for _, group in _by_rival(lost))):
        for quoted in _first_few(phrases.telling(group, own)):
            yield Edit(use_when=(_mentioning(quoted, bench.wording),), phrases=frozenset(quoted))
    yield from (Edit(drops=line.text) for line in bench.wording.not_for)


def _narrowing(
    bench: Bench, taken: list[Mistake], phrases: Phrases, messages: dict[str, list[str]]
) -> Iterator[Edit]:
    examples = as_read(bench.catalogue.by_name[bench.name], bench.catalogue.way).definition.examples
    own = [*split_name(bench.name), *bench.wording.use_when, *(each.user for each in examples)]
    # What the skill is said to be for, and its customers say, cannot be what it is not for.
    said = terms_of(" ".join([*own, *messages[bench.name]]))
    for rival, group in _by_rival(taken):
        other = bench.catalogue.by_name.get(rival)
        instead = rival if other else ""
        found = [p for p in phrases.telling(group, messages[rival]) if not terms_of(p) <= said]
        for quoted in _first_few(found):
            line = NotFor(text=_mentioning(quoted, bench.wording), instead=instead)
            yield Edit(not_for=line, phrases=frozenset(quoted))
        if len(group) > 1:
            for topics in topics_of(group, messages[rival], phrases, bench.embedder, said)[:2]:
                line = NotFor(text=_about(topics, bench.wording), instead=instead)
                yield Edit(not_for=line, phrases=frozenset(topic.phrase for topic in topics))
        for text in other.definition.wording.use_when[:_BORROWED] if other else ():
            yield Edit(not_for=NotFor(text=text, instead=instead))
    if taken:
        yield from (Edit(summary=summary) for summary in _narrower(bench.wording.summary))


def _by_rival(mistakes: list[Mistake]) -> list[tuple[str, list[str]]]:
    groups = defaultdict[str, list[str]](list)
    for mistake in mistakes:
        groups[mistake.rival].append(mistake.case.message)
    return sorted(groups.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:_RIVALS]


def _first_few(phrases: list[str]) -> list[list[str]]:
    return [phrases[:size] for size in _LINE_SIZES if phrases]


def _about(topics: list[Topic], wording: Wording) -> str:
    phrases = [topic.phrase for topic in topics]
    if has_chinese("".join([wording.summary, *phrases])):
        return _mentioning(phrases, wording)
    return f"Help with {_either([*map(str, topics)], ', ', ' or ')}"


def _mentioning(phrases: list[str], wording: Wording) -> str:
    """In quotation marks, since such a phrase can be any part of speech."""
    quoted = [f"“{phrase}”" for phrase in phrases]
    if has_chinese(wording.summary):
        return f"用户提到{_either(quoted, '、', '或')}"
    return f"Messages that mention {_either(quoted, ', ', ' or ')}"


def _either(parts: list[str], comma: str, word: str) -> str:
    return word.join(filter(None, [comma.join(parts[:-1]), parts[-1]]))


def _narrower(summary: str) -> Iterator[str]:
    """The summary without one afterthought, or without one sentence after its first."""
    sentences = _SENTENCE.split(summary)
    shorter = [summary[: m.start()] + summary[m.end() :] for m in _AFTERTHOUGHT.finditer(summary)]
    shorter += ["".join(sentences[:at] + sentences[at + 1 :]) for at in range(1, len(sentences))]
    kept = [text.strip() for text in shorter if len(words_of(text)) >= _SHORTEST_SUMMARY]
    yield from kept[:_SUMMARIES]
