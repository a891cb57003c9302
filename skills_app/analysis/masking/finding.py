"""Finding personal data in texts that belong together, such as a conversation and its details.

What one text gives away by its context, such as "my password is…", is known in the others too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import regex

from skills_app.analysis.masking.births import Births
from skills_app.analysis.masking.emails import find_emails
from skills_app.analysis.masking.kinds import PASSWORD, WORDS, Found, Kind
from skills_app.analysis.masking.names import find_names
from skills_app.analysis.masking.numbers import find_numbers
from skills_app.analysis.masking.passwords import find_passwords
from skills_app.analysis.masking.reading import UNSPACED, Reading
from skills_app.analysis.masking.streets import COMMON_WORDS, find_streets

_SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(rf"(?V1){_SPACED}+|\S")
_INSIDE_A_WORD = regex.compile(rf"(?V1)(?<={_SPACED}){_SPACED}")
# Up to this many, looking for each is quicker than reading a text word by word.
_FEW = 30
_LONGEST_CODE = 8


def find_personal(
    readings: Sequence[Reading], beside: Sequence[Reading], *, with_names: bool
) -> list[list[Found]]:
    """What each holds, with nothing overlapping. `with_names` adds names, births and streets."""
    every, known = [*readings, *beside], _Known()
    firsts = [_alone(each, with_names) for each in every]
    for reading, found in zip(every, firsts, strict=True):
        for each in found:
            known.learn(reading, each)
    births = Births(every if with_names else ())
    return [
        list(apart(reading, chain(found, births.find(reading), known.find(reading))))
        for reading, found in zip(readings, firsts, strict=False)
    ]


def _alone(reading: Reading, with_names: bool) -> tuple[Found, ...]:
    """Remembered, since each step of a conversation brings its earlier messages again."""
    remembered = (find for longest, find in _MEMORIES if len(reading.cased) < longest)
    return next(remembered, _in_context)(reading.cased, reading.start, with_names)


def _in_context(cased: str, start: int, with_names: bool) -> tuple[Found, ...]:
    plain = cased.lower()
    spans = chain(find_streets(cased), find_names(cased)) if with_names else ()
    words = (Found(WORDS, range(*span)) for span in spans)
    shaped = chain(find_emails(plain), find_numbers(plain))
    # A password may have a phone number in it, and a card's first digits may pass for a code.
    hidden = sorted(chain(shaped, find_passwords(plain)), key=_is_long_password, reverse=True)
    every = chain(hidden, words)
    return tuple(each for each in every if each.places[0] >= start)


# By the longest text that each takes. The second is for system prompts.
_MEMORIES = ((10_000, lru_cache(4096)(_in_context)), (200_000, lru_cache(32)(_in_context)))


def _is_long_password(found: Found) -> bool:
    return found.kind is PASSWORD and len(found.places) > _LONGEST_CODE


def apart(reading: Reading, found: Iterable[Found]) -> Iterator[Found]:
    """Of two that overlap, the earlier wins."""
    taken: set[int] = set()
    for whole in found:
        for each in _words(reading, whole) if whole.kind is WORDS else [whole]:
            if taken.isdisjoint(span := range(each.places[0], each.places[-1] + 1)):
                taken.update(span)
                yield each


def _words(reading: Reading, whole: Found) -> Iterator[Found]:
    words = list(_TOKEN.finditer(reading.plain, whole.places[0], whole.places[-1] + 1))
    for word in words:
        # Someone may be called Hill or Lane, which shows when the word is found alone.
        if word[0][0].isalnum() and (word[0] not in COMMON_WORDS or len(words) == 1):
            yield Found(WORDS, range(*word.span()))


class _Known:
    """What has been found so far. Looking for it all takes one pass over a text."""

    def __init__(self) -> None:
        self._kinds: dict[str, tuple[Kind, list[int]]] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)

    def learn(self, reading: Reading, found: Found) -> None:
        kind, start = found.kind, found.places[0]
        text = reading.plain[start : found.places[-1] + 1]
        # Bare digits, because elsewhere they may be called an order's number, and be passed over.
        is_wanted = kind.needs_context or text.isdigit()
        is_telling = len(text) > (3 if kind is WORDS and text.isdigit() else 1)
        if is_wanted and is_telling and (first := _TOKEN.match(text)):
            self._kinds.setdefault(text, (kind, [at - start for at in found.places]))
            self._lengths[first[0]].add(len(text))

    def find(self, reading: Reading) -> Iterator[Found]:
        hits = list(self._hits(reading))
        edges = {edge for _kind, places in hits for edge in (places[0] - 2, places[-1] + 2)}
        for kind, places in hits:
            text = reading.cased[places[0] : places[-1] + 1]
            # "will" and "mark" are names only beside another name, or as the whole of a value.
            is_plain_word = kind is WORDS and text.isalpha() and text.islower()
            is_whole = len(text) == len(reading.plain) - reading.start
            # MIA is an airport, even where the customer is called Mia.
            is_code = kind is WORDS and len(text) <= 3 and text.isalpha() and text.isupper()
            is_name_alone = not is_code and (is_whole or not is_plain_word)
            if is_name_alone or not edges.isdisjoint((places[0], places[-1])):
                yield Found(kind, places)

    def _hits(self, reading: Reading) -> Iterator[Found]:
        plain = reading.plain
        if len(self._kinds) <= _FEW and not any(text in plain for text in self._kinds):
            return
        for token in _TOKEN.finditer(plain, reading.start):
            start = token.start()
            for length in self._lengths.get(token[0], ()):
                known = self._kinds.get(plain[start : start + length])
                if known and not _INSIDE_A_WORD.match(plain, start + length):
                    yield Found(known[0], [start + offset for offset in known[1]])
