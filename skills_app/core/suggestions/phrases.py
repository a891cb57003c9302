"""The short phrases that tell some messages from the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log

import regex

from skills_app.core.suggestions.quoting import Quoting, terms_of, words_of
from skills_app.core.text import fold, has_chinese

_LONGEST = 3
_LONGEST_CHINESE = 4
# Words that say nothing of what a message is about: grammar, courtesy, and ways of asking.
_EMPTY = frozenset(
    regex.findall(
        r"\w+",
        """a about above across actually after again against ago all along already also always am
        among an and another any anyone anything are around as at based be because been before
        being below best better between both but by can cannot certain come could currently day
        days did different do does doing done during each either else even ever every few find for
        from further get gets getting give given go going good got great had has have having he
        hello help her here hers hey hi him his how however i if in include includes including
        information interested into is it its just kind kindly know last let like look looking lot
        made make many may me might mine more most much must my myself need needed needs never next
        no nor not nothing now of ok okay on once one only onto or other our ours over own
        particular per please possible provide put quite rather really regarding related right said
        same say see shall she should show since so some someone something soon sorry specific
        specifically still such sure take tell than thank thanks that the their them then there
        these they thing things think this those through to today tomorrow too try trying under
        until upon us use used using various very via want wanted wants was way we week well were
        what whats when where whether which while who whom whose why will wish with within without
        wondering would yes yesterday yet you your yours""",
    )
)
# They can end a phrase, as in "sent back", and are none by themselves.
_PARTICLES = frozenset(("back", "up", "down", "out", "off"))
_OBJECT = regex.compile(rf" (?:it|them|this)(?= (?:{'|'.join(sorted(_PARTICLES))})\b)")
_BREAKS = regex.compile(
    r"[^\w\s'’]|_|请问|你好|您好|谢谢|麻烦|帮我|帮忙|给我|告诉|可以|能不能|有没有|是不是|为什么|什么"
    r"|怎么样?|如何|一下|一个|一家|这个|那个|哪[里儿个]|时候|已经|现在|今天|明天|昨天|需要|想要|还没有?"
    r"|没有|[我你您他她它们的了吗呢吧啊呀是在把被和或请想要这那就都也还很给]"
)


class Phrases:
    def __init__(self, quoting: Quoting) -> None:
        self._quoting = quoting
        self._terms = {message: terms_of(message) for message in quoting.messages}

    def telling(self, wanted: Sequence[str], alike: Sequence[str]) -> list[str]:
        """Of the `wanted` messages, best first. The `alike` ones are on their side as well."""
        ours = [terms_of(message) for message in dict.fromkeys([*wanted, *alike])]
        is_ours = {*wanted, *alike}
        rest = [terms for message, terms in self._terms.items() if message not in is_ours]
        found = Counter(p for message in wanted for p in dict.fromkeys(self._phrases(message)))
        elsewhere = Counter(term for terms in rest for term in terms)
        failing = Counter(term for message in wanted for term in terms_of(message))
        here = Counter(term for terms in ours for term in terms)

        def weight(term: str) -> float:
            odds = here[term] / len(ours) * (len(rest) + 1) / (elsewhere[term] + 1)
            return (failing[term] + here[term]) / 2 * log(max(odds, 1))

        def worth(phrase: str) -> float:
            terms = terms_of(phrase)
            together = sum(terms <= each for each in ours) / max(here[term] for term in terms)
            # A longer phrase reads better, but only if its words keep company.
            return sum(map(weight, sorted(terms))) * together**0.5 / len(terms) ** 0.25

        worths = {phrase: worth(phrase) for phrase in found}
        chosen: list[str] = []
        covered: set[str] = set()
        for phrase in sorted(found, key=lambda phrase: (-worths[phrase], phrase)):
            terms = terms_of(phrase) - _PARTICLES
            if worths[phrase] > 0 and covered.isdisjoint(terms):
                chosen.append(phrase)
                covered |= terms
        return chosen

    def _phrases(self, message: str) -> Iterator[str]:
        quoting = self._quoting
        for part in _BREAKS.split(_OBJECT.sub("", fold(quoting.cleared(message)))):
            for kind, run in groupby(words_of(part), _kind):
                found = {"chinese": _chinese, "word": _english}.get(kind)
                for phrase in found(list(run)) if found else ():
                    is_common = all(map(quoting.is_common, terms_of(phrase)))
                    if is_common and not quoting.is_a_case(phrase):
                        yield phrase


def _kind(word: str) -> str:
    if has_chinese(word):
        return "chinese"
    return "empty" if word in _EMPTY or "'" in word or len(word) < 2 else "word"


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
