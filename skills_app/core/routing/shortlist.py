"""Step one of routing: which skills a conversation could be about, best first."""

from collections import Counter
from collections.abc import Sequence
from math import hypot

import numpy as np

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Candidate
from skills_app.core.record import Record
from skills_app.core.routing.protocols import Embedder
from skills_app.core.text import fold, has_chinese


class Ranking(Record):
    shortlist: tuple[Candidate, ...] = ()
    missed: tuple[Candidate, ...] = ()


def _grams(text: str) -> dict[str, float]:
    text = f" {fold(text)} "
    sizes = (1, 2) if has_chinese(text) else (4, 5)
    counts = Counter(text[i : i + n] for n in sizes for i in range(len(text) - n + 1))
    length = hypot(*counts.values())
    return {gram: count / length for gram, count in counts.items()}


class Shortlister:
    def __init__(self, catalogue: Catalogue, embedder: Embedder | None) -> None:
        self._top_k = catalogue.router.top_k or len(catalogue.skills)
        self._embedder = embedder
        self._texts = {
            name: [d.wording.summary or name, *d.wording.use_when, *(e.user for e in d.examples)]
            for name, skill in sorted(catalogue.by_name.items())
            for d in [skill.definition]
        }
        self._grams = [_grams(" ".join(texts)) for texts in self._texts.values()]
        sums = [embedder.embed(t).sum(axis=0) for t in self._texts.values()] if embedder else []
        self._centres = np.array([total / np.linalg.norm(total) for total in sums])

    def rank(self, conversations: Sequence[Conversation]) -> list[Ranking]:
        return [self._rank(conversation.latest[:2000]) for conversation in conversations]

    def _rank(self, text: str) -> Ranking:
        asked = _grams(text).items()
        scores = np.array([sum(w * grams.get(g, 0) for g, w in asked) for grams in self._grams])
        if self._texts and self._embedder and self._embedder.reads(text):
            scores = (scores + 2 * self._centres @ self._embedder.embed([text])[0]) / 3
        ranked = [
            Candidate(name=name, score=round(float(score), 4), closest=texts[0])
            for (name, texts), score in zip(self._texts.items(), scores.clip(0, 1), strict=True)
        ]
        ranked.sort(key=lambda candidate: -(candidate.score or 0))
        k = self._top_k
        return Ranking(shortlist=tuple(ranked[:k]), missed=tuple(ranked[k : k + 3]))


def indexed_texts(catalogue: Catalogue) -> set[str]:
    """Every text that a `Shortlister` may embed for the catalogue itself."""
    return {
        text
        for d in (skill.definition for skill in catalogue.skills)
        for text in (d.wording.summary, *d.wording.use_when, *(e.user for e in d.examples))
    }
