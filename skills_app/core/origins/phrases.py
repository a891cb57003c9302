"""Finding a piece of text in a message: as typed, as a code, shortened, misspelt or reworded."""

import re
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz.distance import OSA

from skills_app.core.origins.parameter import Parameter
from skills_app.core.origins.passage import Passage
from skills_app.core.origins.spelling import HAN, Mention
from skills_app.core.origins.words import FILLERS, WORD, Phrase, stem, stems, synonyms

# How many places are tried, which keeps the work linear in a message that repeats itself.
_TRIES = 20
# A model adds these to a name without adding anything: "New York City", 北京市.
_OPTIONAL = FILLERS | stems("city inc ltd mr mrs ms 省 市 区 县")
# Parameters that a model words for itself.
_PROSE = stems(
    "reason query question note description message comment summary text content issue problem"
    " detail subject body feedback instruction keyword search topic complaint"
)
# These are words, whatever name they happen to be the initials of.
_NOT_INITIALS = FILLERS | stems("ok am pm tv id no go hi he if up us oh can not but get now how")
_SPOKEN_SIGNS = {"at", "dot", "dash", "hyphen", "underscor", "slash", "点", "杠"}
_CAPITALS = re.compile(r"(?<![A-Za-z])(?:[A-Z]{2,4}|(?:[A-Z]\.){1,3}[A-Z])(?![A-Za-z])")
_PROPER_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){1,3}")
_DIGITS_ON = re.compile(r"[0-9]|[.,][0-9]")
_HAN = re.compile(f"[{HAN}]")


class Sought:
    """A text value, prepared once for all the messages that it is looked for in."""

    def __init__(self, value: Passage, parameter: Parameter) -> None:
        self.value, self.parameter = value, parameter
        self.flat = value.flat.strip()
        # Near enough is not good enough for these: one character makes it someone else's.
        self.is_code = (
            bool(re.search("[0-9@]", self.flat))
            and not _HAN.search(self.flat)
            and not re.search("[a-z]{3} | [a-z]{3}", self.flat)
        )

    def find(self, passage: Passage) -> list[Mention]:
        typed = [each for each in self.typed(passage) if not self._is_part_of_code(passage, each)]
        return typed or self.respelt(passage)

    def typed(self, passage: Passage) -> list[Mention]:
        """Where it stands character for character, and not inside a longer word or number."""
        text, found = passage.flat, []
        end = len(text)
        for _ in range(_TRIES):
            start = text.rfind(self.flat, 0, end)
            if start < 0:
                break
            end = start + len(self.flat)
            mention = Mention(start, end)
            runs_back = self._runs_on(self.flat[0], passage.before(mention, 2)[::-1])
            if not runs_back and not self._runs_on(self.flat[-1], passage.after(mention, 2)):
                found.append(mention)
            end -= 1
        return found[::-1]

    def _runs_on(self, edge: str, beyond: str) -> bool:
        if "@" in self.flat:
            return re.match(r"[._+-]?[a-z0-9]", beyond) is not None
        if edge.isdigit():
            return _DIGITS_ON.match(beyond) is not None
        return edge.isascii() and edge.isalpha() and re.match("[a-z]", beyond) is not None

    def respelt(self, passage: Passage) -> list[Mention]:
        if self.is_code:
            return [*self._joined(passage)] or [*self._phone(passage)]
        found = [each for words in self._phrases for each in passage.find(words)]
        found = found or [*self._joined(passage)]
        # Instructions and tool results are long and exact, so a likeness there is chance.
        if found or passage.role in ("system", "tool"):
            return sorted(found)
        return self._scattered(passage) or [*self._shortened(passage)]

    @cached_property
    def _content(self) -> Phrase:
        content = tuple(word for word in self.value.stems if word not in _OPTIONAL)
        # Without its 市, 沙市 would be found in any 沙.
        return content if len("".join(content)) > 1 else self.value.stems

    @cached_property
    def _phrases(self) -> set[Phrase]:
        words = self.value.stems
        return {words, self._content, *synonyms(words)}

    @cached_property
    def _letters(self) -> list[str]:
        """Its letters and digits, and without a prefix that the schema's pattern dictates."""
        letters = "".join(WORD.findall(self.value.digits.text)).replace(".", "")
        prefix = re.match(r"\^?([A-Za-z]+)(?![{?*|])", self.parameter.text("pattern"))
        return [letters, *([letters.removeprefix(prefix[1].lower())] if prefix else [])]

    def _joined(self, passage: Passage) -> Iterator[Mention]:
        """With other spaces and dashes, or dictated: "a 1042", "wi-fi", "ann at shop dot com"."""
        pieces = [piece.replace(".", "") for piece in WORD.findall(passage.digits.text)]
        joined = "".join(pieces)
        for letters in self._letters:
            # Only a code is dictated, with words for its signs in between.
            could_be_there = letters[:1] in joined if self.is_code else letters in joined
            if len(letters) < 3 or not could_be_there:
                continue
            starts = [at for at, piece in enumerate(pieces) if letters.startswith(piece)]
            for first in starts[-_TRIES * 5 :]:
                done = 0
                for last in range(first, min(len(pieces), first + 2 * len(letters))):
                    if letters.startswith(pieces[last], done):
                        done += len(pieces[last])
                    elif stem(pieces[last]) not in _SPOKEN_SIGNS:
                        break
                    if done == len(letters):
                        mention = passage.words(first, last)
                        if not self._is_part_of_code(passage, mention):
                            yield mention
                        break

    def _is_part_of_code(self, passage: Passage, mention: Mention) -> bool:
        """Whether it is only some of a phone number's groups, or of an e-mail address."""
        if not self.is_code:
            return False
        for code in passage.codes:
            is_inside = code.start <= mention.start and mention.end <= code.end
            # A leading plus or bracket may be left off.
            is_shorter = code.end > mention.end or code.start < mention.start - 1
            # This much of it is still the same code, without its prefix or its country.
            enough = 4 if code.readings[0][0].isalpha() else 9
            if is_inside and is_shorter and ("@" in self.flat or len(self._letters[0]) < enough):
                return True
        return False

    def _phone(self, passage: Passage) -> Iterator[Mention]:
        """With or without its country code and its leading zero."""
        digits = self._letters[0]
        if not digits.isdigit() or len(digits) < 9:
            return
        for code in passage.codes:
            short, long = sorted((digits.lstrip("0"), code.readings[0].lstrip("+0")), key=len)
            abroad = "+" in self.flat + code.readings[0] or len(short) > 9
            if abroad and len(short) > 7 and long.endswith(short) and len(long) - len(short) <= 3:
                yield code

    def _scattered(self, passage: Passage) -> list[Mention]:
        """Its words close together, in any order, some of them perhaps misspelt."""
        words = tuple(dict.fromkeys(self._content))
        is_prose = self.parameter.is_named(_PROSE) and len(words) > 2
        # A few Chinese characters turn up together by chance.
        is_too_short = _HAN.search(self.flat) and not is_prose and len(words) < 4
        if not words or is_too_short:
            return []
        spare = len(words) * 2 // 5 if is_prose else 0
        places = []
        for word in words:
            if found := passage.places.get(word) or self._alike(word, passage, len(words) > 1):
                places.append(found[-_TRIES:])
            elif word[0].isdigit() or (spare := spare - 1) < 0:
                return []
        for anchor in reversed(min(places, key=len)):
            nearest = [min(found, key=lambda place: abs(place - anchor)) for found in places]
            if is_prose or max(nearest) - min(nearest) <= len(self.value.stems) + 3:
                return [passage.words(min(nearest), max(nearest))]
        return []

    def _alike(self, word: str, passage: Passage, among_others: bool) -> list[int]:
        for synonym in sorted(synonyms((word,))):
            if len(synonym) == 1 and synonym[0] in passage.places:
                return passage.places[synonym[0]]
        if len(word) < 4 or not word.isalpha() or len(self._content) > _TRIES:
            return []
        for other, places in passage.places.items():
            if other[0] != word[0] or len(other) < 3:
                continue
            is_clipped = among_others and word.startswith(other) and other not in FILLERS
            if is_clipped or _is_misspelling(other, word):
                return places
        return []

    def _shortened(self, passage: Passage) -> Iterator[Mention]:
        """A name's initials or first letters, "LA" or "ATL", on either side."""
        names = [word for word in WORD.findall(self.flat) if word not in FILLERS]
        if not names or not self.flat.isascii() or len(names) > 4:
            return
        initials = "".join(name[0] for name in names)
        if len(names) > 1 and initials not in _NOT_INITIALS:
            yield from passage.find((initials,))
        for match in _CAPITALS.finditer(passage.text):
            if _abbreviates(match[0].lower().replace(".", ""), names):
                yield Mention(*match.span())
        if _CAPITALS.fullmatch(self.value.text):
            for match in _PROPER_NAME.finditer(passage.text):
                if _abbreviates(self.flat, match[0].lower().split()):
                    yield Mention(*match.span())


def _abbreviates(short: str, names: list[str]) -> bool:
    if short in _NOT_INITIALS:
        return False
    if len(names) == 1:
        return len(short) > 2 and names[0].startswith(short)
    # "NYC" has a letter for a word that "New York" leaves out.
    return "".join(name[0] for name in names) in (short, short[:-1])


def _is_misspelling(typed: str, word: str) -> bool:
    """One slip. In a short word a changed letter makes another word: Maria, Mario."""
    allowed = 2 if len(word) > 9 else 1
    if abs(len(typed) - len(word)) > allowed or OSA.distance(typed, word) > allowed:
        return False
    is_long_enough = len(word) > 7 or (len(word) > 5 and len(typed) != len(word))
    return is_long_enough or set(typed) == set(word)
