"""How well a message matches each skill, by meaning and by spelling."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skills_app.core.catalogue import Catalogue
from skills_app.core.decision import Candidate
from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.protocols import Embedder
from skills_app.core.skill import Skill
from skills_app.core.text import has_chinese

Scores = NDArray[np.float64]

# Encoders stop reading well before this.
LONGEST_READ = 2000
# What a score is made of: the meaning of all a skill's texts, that of its closest, and spelling.
_MEANING, _CLOSEST, _SPELLING = 4 / 7, 1 / 7, 2 / 7
_SUMMARY_WEIGHT = 2
# A "not for" line counts once it is nearly as close as the skill's closest own text.
_NEARLY = 0.75
_NAME_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")


class _Text(NamedTuple):
    skill: int
    # As the owner wrote it, and as it is compared.
    shown: str
    read: str
    # 0 for a text that counts against the skill.
    weight: int


class Match(NamedTuple):
    """One message against every skill, and against every text."""

    scores: Scores
    likeness: Scores
    penalties: Scores


def indexed_texts(catalogue: Catalogue) -> set[str]:
    """Every text that may be embedded for the catalogue itself."""
    return {text.read for skill in catalogue.skills for text in _texts_of(0, skill)}


class SkillIndex:
    def __init__(self, skills: Sequence[Skill], embedder: Embedder | None) -> None:
        from scipy.sparse import csr_array

        self._skills, self._embedder = skills, embedder
        self._texts = [text for at, skill in enumerate(skills) for text in _texts_of(at, skill)]
        read = [text.read for text in self._texts]
        owners = np.array([text.skill for text in self._texts])
        weights = np.array([text.weight for text in self._texts], float)
        self._is_for = weights > 0
        self._starts = np.searchsorted(owners, np.arange(len(skills) + 1))
        pooling = csr_array((weights, (owners, np.arange(len(read)))))

        self._grams = GramSpace(
            [t.read for t in self._texts if t.weight], [t.read for t in self._texts if not t.weight]
        )
        text_grams = self._grams.vectors(read)
        sums = pooling @ text_grams
        self._text_grams = text_grams.T.tocsr()
        self._skill_grams = (sums / _safe(np.sqrt((sums * sums).sum(axis=1)))[:, None]).T.tocsr()

        # An English encoder only adds noise to Chinese text, so it is kept from such texts.
        self._readable = np.array([bool(embedder and embedder.reads(text)) for text in read])
        if embedder and self._readable.any():
            found = embedder.embed(
                [text for text, ok in zip(read, self._readable, strict=True) if ok]
            )
            self._text_vectors = np.zeros((len(read), found.shape[1]))
            self._text_vectors[self._readable] = found
            totals = pooling @ self._text_vectors
            self._has_meaning = totals.any(axis=1)
            self._skill_vectors = totals / _safe(np.linalg.norm(totals, axis=1))[:, None]

    def match(self, messages: Sequence[str]) -> dict[str, Match]:
        embedder, asked = self._embedder, list(dict.fromkeys(messages))
        texts = [message[:LONGEST_READ] for message in asked]
        meanings = {}
        if embedder and self._readable.any():
            readable = [text for text in texts if text.strip() and embedder.reads(text)]
            meanings = dict(zip(readable, embedder.embed(readable), strict=True))
        grams = self._grams.vectors(texts)
        by_skill, by_text = ((grams @ m).toarray() for m in (self._skill_grams, self._text_grams))
        return {
            message: self._match(texts[at], by_skill[at], by_text[at], meanings.get(texts[at]))
            for at, message in enumerate(asked)
        }

    def candidate(self, at: int, score: float, match: Match) -> Candidate:
        texts = range(self._starts[at], self._starts[at + 1])

        def closest(is_for: bool) -> str:
            among = (place for place in texts if self._is_for[place] == is_for)
            return self._texts[max(among, key=lambda place: match.likeness[place])].shown

        against = closest(False) if match.penalties[at] > 0 else ""
        name = self._skills[at].name
        return Candidate(name=name, score=score, closest=closest(True), against=against)

    def _match(
        self, text: str, by_skill: Scores, by_text: Scores, meaning: NDArray[np.float32] | None
    ) -> Match:
        # Cosines of spelling run low, in Chinese lowest. This puts them on the scale of meaning.
        power = 0.4 if has_chinese(text) else 0.55
        scores, likeness = by_skill**power, by_text**power
        if meaning is not None:
            by_meaning = self._text_vectors @ meaning
            blend = (
                _MEANING * (self._skill_vectors @ meaning)
                + _CLOSEST * self._best(by_meaning * self._is_for)
                + _SPELLING * by_skill
            )
            scores = np.where(self._has_meaning, blend, scores)
            text_blend = (1 - _SPELLING) * by_meaning + _SPELLING * by_text
            likeness = np.where(self._readable, text_blend, likeness)
        own, against = (self._best(likeness * side) for side in (self._is_for, ~self._is_for))
        penalties = (against - _NEARLY * own.clip(min=0)).clip(min=0)
        return Match((scores - penalties).clip(0, 1), likeness, penalties)

    def _best(self, by_text: Scores) -> Scores:
        return np.maximum.reduceat(by_text, self._starts[:-1])


def _texts_of(at: int, skill: Skill) -> Iterator[_Text]:
    definition = skill.definition
    summary, name = definition.wording.summary, " ".join(_NAME_WORDS.findall(skill.name))
    yield _Text(at, summary, f"{name}: {summary}"[:LONGEST_READ], _SUMMARY_WEIGHT)
    for weight, texts in (
        (1, [*definition.wording.use_when, *(each.user for each in definition.examples)]),
        (0, [each.text for each in definition.wording.not_for]),
        (0, [each.user for each in definition.negative_examples]),
    ):
        yield from (_Text(at, text, text[:LONGEST_READ], weight) for text in texts if text.strip())


def _safe(lengths: Scores) -> Scores:
    return lengths.clip(min=1e-12)
