"""How well a description's words match messages, with no name or example to help them."""

from collections.abc import Sequence

import numpy as np
import regex

from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.protocols import Embedder
from skills_app.core.routing.similarity import LONGEST_READ, Scores
from skills_app.core.skill import Wording
from skills_app.core.text import has_chinese

_SENTENCE_END = regex.compile(r"(?<=[.!?;])\s+|(?<=[。！？；\n])")
_CLAUSE_END = regex.compile(r"[,:]\s+|[，：]")
# A shorter clause says too little to be read alone. A Chinese character counts as a word.
_WORD, _FEWEST_WORDS = regex.compile(r"\p{Han}|[^\W\p{Han}]+"), 4
_ALL = slice(None)


def statements(wording: Wording) -> list[str]:
    """What a description says that its skill is for: each line, and the sentences and clauses."""
    lines = [wording.summary, *wording.use_when]
    sentences = [each for line in lines for each in _SENTENCE_END.split(line)]
    clauses = [each for sentence in sentences for each in _CLAUSE_END.split(sentence)]
    whole_clauses = [each for each in clauses if len(_WORD.findall(each)) >= _FEWEST_WORDS]
    found = (each.strip() for each in (*lines, *sentences, *whole_clauses))
    return list(dict.fromkeys(filter(None, found)))


def additions(old: Wording, new: Wording) -> list[str]:
    """The statements that are new. Of one that goes on from an old one, only the rest."""
    before = statements(old)
    beginnings = sorted({each.rstrip(".!?;。！？；") for each in before}, key=len, reverse=True)
    found = []
    for text in statements(new):
        if text not in before:
            beginning = next(filter(text.startswith, beginnings), "")
            found.append(text.removeprefix(beginning).lstrip(".!?;,。！？；， "))
    return list(dict.fromkeys(filter(None, found)))


def words_of(wording: Wording) -> set[str]:
    return set(_WORD.findall(" ".join([wording.summary, *wording.use_when]).casefold()))


class Likeness:
    """Of texts to messages, from 0 to 1: by meaning where it can be read, else by spelling."""

    def __init__(
        self, texts: Sequence[str], messages: Sequence[str], embedder: Embedder | None
    ) -> None:
        self._rows = {text: at for at, text in enumerate(dict.fromkeys(["", *texts]))}
        texts, messages = (
            [text[:LONGEST_READ] for text in each] for each in (self._rows, messages)
        )
        space = GramSpace([*texts, *messages], [])
        spelling = (space.vectors(texts) @ space.vectors(messages).T).toarray()
        # As in routing, this puts cosines of spelling on the scale of meaning.
        self._scores: Scores = spelling ** [0.4 if has_chinese(m) else 0.55 for m in messages]
        rows, columns = (
            [
                at
                for at, text in enumerate(each)
                if text.strip() and embedder and embedder.reads(text)
            ]
            for each in (texts, messages)
        )
        if embedder and rows and columns:
            meaning = embedder.embed([texts[at] for at in rows]) @ (
                embedder.embed([messages[at] for at in columns]).T
            )
            self._scores[np.ix_(rows, columns)] = meaning.clip(min=0)

    def best(self, texts: Sequence[str], messages: slice = _ALL) -> Scores:
        """For each message, how like it the closest of these texts is."""
        rows = [self._rows[text] for text in ("", *texts)]
        best: Scores = self._scores[rows, messages].max(axis=0)
        return best
