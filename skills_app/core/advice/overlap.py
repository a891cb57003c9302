"""Skills that are worded so alike that they compete for messages."""

from collections.abc import Iterator, Sequence

import numpy as np

from skills_app.core.routing.protocols import Embedder
from skills_app.core.routing.similarity import SkillIndex
from skills_app.core.skill import Skill

# Two wordings of one job score above this, and two jobs on one subject mostly below.
ALIKE = 0.5


def alike_pairs(
    skills: Sequence[Skill], embedder: Embedder | None
) -> Iterator[tuple[int, int, float]]:
    """The places of each pair, and their likeness. "Not for" lines play no part in it."""
    if skills:
        index = SkillIndex(skills, embedder)
        likeness = np.triu(index.likeness_to(index), 1)
        for first, second in np.argwhere(likeness >= ALIKE).tolist():
            yield first, second, min(1.0, float(likeness[first, second]))
