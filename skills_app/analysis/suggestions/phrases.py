"""The short phrases that tell some messages from the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple, TypeVar

import regex

from skills_app.analysis.suggestions.quoting import Quoting, terms_of
from skills_app.core.text import fold, has_chinese

T = TypeVar("T")

# A phrase that only one message has tells nothing about the next.
_LEAST_MESSAGES = 2
_LONGEST = 3
_LONGEST_CHINESE = 4
# Words that say nothing of what a message is about: grammar, courtesy, and ways of asking.
_EMPTY = frozenset(
    regex.findall(
        r"\w+",
        """a about above across actually after again against ago all along already also always am
        among an and another any anyone anything are around as at based be because been before
        being below best better between both but by can cannot certain come could currently day
        days did different do does doing done due during each either else even ever every few find
        for from further get gets getting give given go going good got great had has have having
        he hello help her here hers hey hi him his how however i if in include includes including
        information interested into is it its just kind kindly know last let like look looking lot
        made make many may me might mine more most much must my myself need needed needs never
        next no nor not nothing now of ok okay on once one only onto or other our ours over own
        particular per please possible provide put quite rather really regarding related right
        said same say see shall she should show since so some someone something soon sorry
        specific specifically still such sure take tell than thank thanks that the their them then
        there these they thing things think this those through to today tomorrow too try trying
        under until upon us use used using various very via want wanted wants was way we week well
        were what whats when whenever where whether which while who whom whose why will wish with
        within without wondering would yes yesterday yet you your yours""",
    )
)
# They can end a phrase, as in "sent back", and are none by themselves.
_PARTICLES = frozenset(("back", "up", "down", "out", "off"))
# The words that lead to a noun, each with the article that a description would use.
_LEADS = {
    **dict.fromkeys(("a", "an", "another"), "a"),
    **dict.fromkeys(("my", "our"), "their"),
    **dict.fromkeys(("the", "this", "these", "those", "your", "its", "their"), "the"),
    **dict.fromkeys(("about", "any", "at", "between", "for", "from", "in", "into"), ""),
    **dict.fromkeys(("of", "on", "regarding", "some", "such", "various", "with"), ""),
}
# After one of these comes a verb, or at least no noun that an earlier article leads to.
_OTHER_LEADS = frozenset(
    regex.findall(
        r"\w+",
        """i you we it they me that which who to is are was be been has have can will day days week
        thing things lot way""",
    )
)
_PAST = r".{2,}[^e]ed|sent|bought|paid|left|gone|taken|written|done|came|went"
_ENDS_NOUN = regex.compile(rf"{_PAST}|{'|'.join(sorted(_PARTICLES))}|available|near|nearby")
_NO_NOUN = regex.compile(
    rf"{_PAST}|.+(?:ous|ful|less|sive|lish)|.{{3,}}[ai]ble|new|latest|current|recent"
)
_PLURAL = regex.compile(r".+[^sui]s")
_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}]+")
_ADVERB = regex.compile(r".{3,}(?<!p|mi|mb)ly")
_OBJECT = regex.compile(rf" (?:it|them|this)(?= (?:{'|'.join(sorted(_PARTICLES))})\b)")
_BREAKS = regex.compile(
    r"[^\w\s'’-]|(?<!\w)-|-(?!\w)|_|请问|你好|您好|谢谢|麻烦|帮我|帮忙|给我|告诉|可以|能不能|有没有|是不是|为什么|什么"
    r"|怎么样?|如何|一下|一个|一家|这个|那个|哪[里儿个]|时候|已经|现在|今天|明天|昨天|需要|想要|还没有?"
    r"|没有|查查|哪家|(?<=[找荐几有两这那该])[家个]|[我你您他她它们的了吗呢吧啊呀是在把被和或请想要这那就都也还很给]"
)


class Topic(NamedTuple):
    """What seems to be a noun, with the article that would go before it in a description."""

    phrase: str
    article: str = ""

    def __str__(self) -> str:
        return f"{self.article} {self.phrase}".lstrip()


class Phrases:
    def __init__(self, quoting: Quoting) -> None:
        self._quoting = quoting
        self._terms = {message: terms_of(message) for message in quoting.messages}

    def telling(self, wanted: Sequence[str], alike: Sequence[str]) -> list[str]:
        """Phrases that mark out the `wanted` messages, best first. `alike` ones count too."""
        ours = {message: terms_of(message) for message in (*wanted, *alike)}
        rest = [terms for message, terms in self._terms.items() if message not in ours]
        here = Counter(term for terms in ours.values() for term in terms)
        elsewhere = Counter(term for terms in rest for term in terms)
        failing = Counter(term for message in wanted for term in ours[message])

        def weight(term: str) -> float:
            odds = here[term] / len(ours) * (len(rest) + 1) / (elsewhere[term] + 1)
            return (failing[term] + here[term]) * log(max(odds, 1))

        def worth(phrase: str) -> float:
            terms = terms_of(phrase)
            together = sum(terms <= each for each in ours.values())
            if together < _LEAST_MESSAGES:
                return 0
            # A longer phrase reads better, but only if its words keep company.
            company = together / max(here[term] for term in terms)
            return float(sum(map(weight, sorted(terms))) * company**0.5 / len(terms) ** 0.25)

        worths = {p: worth(p) for message in wanted for p in self._phrases(message)}
        ranked = sorted(filter(worths.get, worths), key=lambda phrase: (-worths[phrase], phrase))
        return distinct(ranked)

    def topics(self, message: str) -> Iterator[Topic]:
        for before, words in self._runs(message):
            if has_chinese(words[0]):
                found = [Topic(phrase) for phrase in _chinese(words)]
            else:
                found = list(_nouns(before, words))
            yield from (topic for topic in found if self._is_fit(topic.phrase))

    def _phrases(self, message: str) -> Iterator[str]:
        for _, words in self._runs(message):
            found = _chinese(words) if has_chinese(words[0]) else _english(words)
            yield from filter(self._is_fit, found)

    def _runs(self, message: str) -> Iterator[tuple[list[str], list[str]]]:
        """Words in a row that carry meaning, after the empty ones that led to them."""
        text = fold(self._quoting.cleared(message)).replace("’", "'")
        for part in _BREAKS.split(_OBJECT.sub("", text)):
            before: list[str] = []
            for kind, run in groupby(_WORD.findall(part), _kind):
                if kind == "empty":
                    before = list(run)
                else:
                    yield before, list(run)
                    before = []

    def _is_fit(self, phrase: str) -> bool:
        terms, quoting = terms_of(phrase), self._quoting
        return bool(terms) and all(map(quoting.is_common, terms)) and not quoting.is_a_case(phrase)


def distinct(ranked: Iterable[T]) -> list[T]:
    """The phrases, without those that repeat a word of a better one."""
    kept, covered = [], set[str]()
    for each in ranked:
        terms = terms_of(each.phrase if isinstance(each, Topic) else str(each)) - _PARTICLES
        if covered.isdisjoint(terms):
            kept.append(each)
            covered |= terms
    return kept


def _kind(word: str) -> str:
    if has_chinese(word):
        return "chinese"
    is_empty = word in _EMPTY or "'" in word or len(word) < 2 or _ADVERB.fullmatch(word)
    return "empty" if is_empty else "word"


def _nouns(before: list[str], words: list[str]) -> Iterator[Topic]:
    """With no grammar at hand, a noun is known by the word that leads to it."""
    lead = next((word for word in reversed(before) if word in _LEADS or word in _OTHER_LEADS), "")
    if lead not in _LEADS:
        # The first is taken for a verb, and any others for its object.
        words = words[1:]
    end = next((at for at, word in enumerate(words) if at and _ENDS_NOUN.fullmatch(word)), None)
    words = words[:end]
    if not words or _NO_NOUN.fullmatch(words[-1]) or words[0] in _PARTICLES:
        return
    for start in range(max(len(words) - _LONGEST, 0), len(words)):
        article = _LEADS.get(lead, "")
        if article == "a":
            is_plural = _PLURAL.fullmatch(words[-1])
            article = "" if is_plural else "an" if words[start][0] in "aeio" else "a"
        yield Topic(" ".join(words[start:]), article)


def _english(words: list[str]) -> Iterator[str]:
    for start, first in enumerate(words):
        if first not in _PARTICLES:
            ends = range(start + 1, min(start + _LONGEST, len(words)) + 1)
            yield from (" ".join(words[start:end]) for end in ends)


def _chinese(characters: list[str]) -> Iterator[str]:
    """Most words have two characters, so a long run is cut in twos from either end."""
    run = "".join(characters)
    if 1 < len(run) <= _LONGEST_CHINESE:
        yield run
    if len(run) > 3:
        for start in sorted({*range(0, len(run) - 1, 2), *range(len(run) - 2, -1, -2)}):
            yield from (run[start : start + 2], run[start : start + _LONGEST_CHINESE])
