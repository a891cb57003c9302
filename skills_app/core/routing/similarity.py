"""How well a message matches each skill, by meaning and by spelling."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import regex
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
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_WORD = regex.compile(r"\p{Han}{1,2}|[^\P{L}\p{Latin}\p{Han}]+")


class _Text(NamedTuple):
    skill: int
    # As the owner wrote it, and as it is compared.
    shown: str
    read: str
    # 0 for a text that counts against the skill.
    weight: int
    # Whether it describes requests, and is not one itself.
    describes: bool


class Match(NamedTuple):
    """One message against every skill, and against every text."""

    scores: Scores
    likeness: Scores
    penalties: Scores


class Reading(NamedTuple):
    """Messages as an index compares them, a row each. Indexes that share n-grams can share it."""

    grams: Any
    # Cosines of spelling run low, in Chinese lowest. This puts them on the scale of meaning.
    powers: Scores
    # None if no message has one. A message without is a row of zeros.
    meanings: Scores | None
    # How much of a score it can earn. Spelling earns nothing in a script that no skill uses.
    reach: Scores


def is_latin(text: str) -> bool:
    """Whether it is in Latin letters. It may hold a foreign name, but not a sentence around one."""
    foreign = len(_OTHER_WORD.findall(text))
    return 4 * foreign <= len(_LATIN_WORD.findall(text)) and not _OTHER_WORD.match(text)


def gram_space(skills: Sequence[Skill], messages: Sequence[str] = ()) -> GramSpace:
    """Naming `messages` lets them match wording that the skills do not have yet."""
    texts = [text for skill in skills for text in _texts_of(0, skill)]
    against = [text.read for text in texts if not text.weight]
    return GramSpace([text.read for text in texts if text.weight], [*against, *messages])


def indexed_texts(catalogue: Catalogue) -> set[str]:
    """Every text that may be embedded for the catalogue itself."""
    return {text.read for skill in catalogue.skills for text in _texts_of(0, skill)}


class SkillIndex:
    def __init__(
        self, skills: Sequence[Skill], embedder: Embedder | None, grams: GramSpace | None = None
    ) -> None:
        from scipy.sparse import csr_array, vstack

        self._skills, self._embedder = skills, embedder
        self._texts = [text for at, skill in enumerate(skills) for text in _texts_of(at, skill)]
        read = [text.read for text in self._texts]
        owners = np.array([text.skill for text in self._texts])
        weights = np.array([text.weight for text in self._texts], float)
        self._is_for = weights > 0
        self._scripts = {is_latin(text.read) for text in self._texts if text.weight}
        self._starts = np.searchsorted(owners, np.arange(len(skills) + 1))
        self._places: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)
        for place, text in enumerate(self._texts):
            self._places[text.skill, text.weight > 0].append(place)
        pooling = csr_array((weights, (owners, np.arange(len(read)))))

        self._grams = grams or gram_space(skills)
        text_grams = self._grams.vectors(read)
        sums = pooling @ text_grams
        self._skill_grams = (sums / _safe(np.sqrt((sums * sums).sum(axis=1)))[:, None]).tocsr()
        # Skills and then texts, since one sparse product costs half as much as two.
        self._all_grams = vstack([self._skill_grams, text_grams]).T.tocsr()

        # An English encoder only adds noise to Chinese text, so it is kept from such texts.
        self._readable = np.array([bool(embedder and embedder.reads(text)) for text in read])
        self._skill_vectors: Scores | None = None
        if embedder and self._readable.any():
            found = embedder.embed(
                [text for text, ok in zip(read, self._readable, strict=True) if ok],
                {text.read for text in self._texts if text.describes},
            )
            self._text_vectors = np.zeros((len(read), found.shape[1]))
            self._text_vectors[self._readable] = found
            totals = pooling @ self._text_vectors
            self._has_meaning = totals.any(axis=1)
            self._skill_vectors = totals / _safe(np.linalg.norm(totals, axis=1))[:, None]

    def match(self, messages: Sequence[str]) -> dict[str, Match]:
        asked = list(dict.fromkeys(messages))
        return dict(zip(asked, map(Match, *self.score(self.read(asked))), strict=True))

    def read(self, messages: Sequence[str]) -> Reading:
        embedder, texts = self._embedder, [message[:LONGEST_READ] for message in messages]
        meanings = None
        if embedder and self._skill_vectors is not None:
            places = [at for at, text in enumerate(texts) if text.strip() and embedder.reads(text)]
            if places:
                meanings = np.zeros((len(texts), self._skill_vectors.shape[1]))
                meanings[places] = embedder.embed([texts[at] for at in places])
        reach = np.array(
            [1 if is_latin(text) in self._scripts else 1 - _SPELLING for text in texts]
        )
        return Reading(self._grams.vectors(texts), _powers(texts), meanings, reach.reshape(-1, 1))

    def score(self, reading: Reading) -> Match:
        """Each part has a row for each message."""
        spelling, count = (reading.grams @ self._all_grams).toarray(), len(self._skills)
        by_skill, by_text = spelling[:, :count], spelling[:, count:]
        scores, likeness = by_skill**reading.powers, by_text**reading.powers
        if reading.meanings is not None and self._skill_vectors is not None:
            is_read = reading.meanings.any(axis=1, keepdims=True)
            by_meaning = reading.meanings @ self._text_vectors.T
            blend = (
                _MEANING * (reading.meanings @ self._skill_vectors.T)
                + _CLOSEST * self._best(by_meaning * self._is_for)
                + _SPELLING * by_skill
            ) / reading.reach
            scores = np.where(is_read & self._has_meaning, blend, scores)
            text_blend = (1 - _SPELLING) * by_meaning + _SPELLING * by_text
            likeness = np.where(is_read & self._readable, text_blend, likeness)
        own, against = (self._best(likeness * side) for side in (self._is_for, ~self._is_for))
        penalties = (against - _NEARLY * own.clip(min=0)).clip(min=0)
        return Match((scores - penalties).clip(0, 1), likeness, penalties)

    def likeness_to(self, other: "SkillIndex") -> Scores:
        """Of its skills to those of an index with the same n-grams, by what speaks for them."""
        spelling = (self._skill_grams @ other._skill_grams.T).toarray()
        alike: Scores = spelling ** _powers([s.definition.wording.summary for s in self._skills])
        if self._skill_vectors is None or other._skill_vectors is None:
            return alike
        blend = (1 - _SPELLING) * (
            self._skill_vectors @ other._skill_vectors.T
        ) + _SPELLING * spelling
        return np.where(np.outer(self._has_meaning, other._has_meaning), blend, alike)

    def candidate(self, at: int, score: float, match: Match) -> Candidate:
        def closest(is_for: bool) -> str:
            among = self._places[at, is_for]
            return self._texts[max(among, key=match.likeness.item)].shown

        against = closest(False) if match.penalties[at] > 0 else ""
        name = self._skills[at].name
        return Candidate(name=name, score=score, closest=closest(True), against=against)

    def _best(self, by_text: Scores) -> Scores:
        return np.maximum.reduceat(by_text, self._starts[:-1], axis=1)


def _texts_of(at: int, skill: Skill) -> Iterator[_Text]:
    definition = skill.definition
    summary, name = definition.wording.summary, " ".join(_NAME_WORDS.findall(skill.name))
    yield _Text(at, summary, f"{name}: {summary}"[:LONGEST_READ], _SUMMARY_WEIGHT, True)
    for weight, describes, texts in (
        (1, True, definition.wording.use_when),
        (1, False, [each.user for each in definition.examples]),
        (0, True, [each.text for each in definition.wording.not_for]),
        (0, False, [each.user for each in definition.negative_examples]),
    ):
        for text in filter(str.strip, texts):
            yield _Text(at, text, text[:LONGEST_READ], weight, describes)


def _powers(texts: Sequence[str]) -> Scores:
    return np.array([0.4 if has_chinese(text) else 0.55 for text in texts]).reshape(-1, 1)


def _safe(lengths: Scores) -> Scores:
    return lengths.clip(min=1e-12)
