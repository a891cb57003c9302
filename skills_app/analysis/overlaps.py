"""Skills that are worded so alike that they compete for messages."""

from collections.abc import Iterator, Sequence

import numpy as np

from skills_app.analysis.deciding_sentence import split_sentences
from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.protocols import Embedder
from skills_app.core.routing.similarity import SkillIndex
from skills_app.core.skill import Definition, Skill

# Two wordings of one job score above this, and two jobs on one subject mostly below.
ALIKE = 0.5
# Skills written from one template would otherwise all pair with each other.
_MOST_FOR_A_SKILL = 10


def alike_pairs(
    skills: Sequence[Skill], embedder: Embedder | None
) -> Iterator[tuple[int, int, float]]:
    """The places of each pair, and their likeness. "Not for" lines play no part in it."""
    if skills:
        index = SkillIndex(skills, embedder)
        likeness = np.triu(index.likeness_to(index), 1)
        likeness += likeness.T
        closest = np.argsort(-likeness, kind="stable")[:, :_MOST_FOR_A_SKILL]
        is_close = np.zeros_like(likeness, bool)
        np.put_along_axis(is_close, closest, True, axis=1)
        is_alike = np.triu(is_close | is_close.T) & (likeness >= ALIKE)
        for first, second in np.argwhere(is_alike).tolist():
            yield first, second, min(1.0, float(likeness[first, second]))


def line_for(definition: Definition, lost: Sequence[str]) -> str:
    """The skill's own line that best describes messages that it loses, for a rival's "not for".

    "Use when" lines come first, since it is the summary that is often too wide.
    """
    lines = definition.wording.use_when or split_sentences(definition.wording.summary) or [""]
    if not lost:
        return lines[0]
    grams = GramSpace(lines, [])
    return lines[int((grams.vectors(lines) @ grams.vectors(lost).T).sum(axis=1).argmax())]
