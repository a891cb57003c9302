"""A message, read only as far as a call needs."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from skills_app.core.conversation import Conversation, Role
from skills_app.core.origins.dates import read_dates
from skills_app.core.origins.quantities import read_codes, read_quantities
from skills_app.core.origins.spelling import Digitised, Mention, flatten
from skills_app.core.origins.times import read_times
from skills_app.core.origins.words import WORD, Phrase, stem

_CLAUSE_END = re.compile(r"[,;!?。]|\.\s|\band\b|\bbut\b")


class Passage:
    def __init__(self, text: str, today: date | None, role: Role = "user", index: int = 0) -> None:
        self.text, self.today, self.role, self.index = text, today, role, index
        self.flat = flatten(text)
        # What the assistant said just before, which a short reply leans on.
        self.prompt: Passage | None = None

    @cached_property
    def digits(self) -> Digitised:
        return Digitised(self.flat)

    @cached_property
    def dates(self) -> list[Mention]:
        return read_dates(self.digits, self.today)

    @cached_property
    def times(self) -> list[Mention]:
        return read_times(self.digits)

    @cached_property
    def codes(self) -> list[Mention]:
        return read_codes(self.digits)

    @cached_property
    def quantities(self) -> list[Mention]:
        return read_quantities(self.digits, self.flat, [*self.dates, *self.times, *self.codes])

    @cached_property
    def stems(self) -> Phrase:
        return tuple(map(stem, WORD.findall(self.digits.text)))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where in `stems` each one is."""
        places: dict[str, list[int]] = {}
        for place, word in enumerate(self.stems):
            places.setdefault(word, []).append(place)
        return places

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in WORD.finditer(self.digits.text)]

    def words(self, first: int, last: int) -> Mention:
        """The characters from one of `stems` to another."""
        return self.digits.mention(self._spans[first][0], self._spans[last][1], ())

    def find(self, phrase: Phrase) -> Iterator[Mention]:
        for place in self.places.get(phrase[0], ()) if phrase else ():
            if self.stems[place : place + len(phrase)] == phrase:
                yield self.words(place, place + len(phrase) - 1)

    def before(self, mention: Mention, length: int = 40) -> str:
        return self.flat[max(0, mention.start - length) : mention.start]

    def lead(self, mention: Mention, earliest: int = 0) -> str:
        """The words of its clause that come before a mention."""
        return _CLAUSE_END.split(self.before(mention, min(40, mention.start - earliest)))[-1]

    def after(self, mention: Mention, length: int = 40) -> str:
        return self.flat[mention.end : mention.end + length]


def passages_of(conversation: Conversation) -> list[Passage]:
    passages: list[Passage] = []
    for index, message in enumerate(conversation.messages):
        passage = Passage(message.content, conversation.today, message.role, index)
        if message.role == "user" and passages and passages[-1].role == "assistant":
            passage.prompt = passages[-1]
        passages.append(passage)
    return passages
