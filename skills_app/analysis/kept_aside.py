"""Which cases advice may learn from, and which are kept aside to judge it.

Suggested wording, test ideas and tuning share this split, so that none learns from the cases on
which another is judged.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from skills_app.analysis.evaluation.scoring import example_gists
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.text import gist

# Only a benchmark gives another, to see how much the split matters.
SEED = "kept aside"
_ONE_IN = 3


class Split(NamedTuple):
    choosing: list[Case]
    kept_aside: list[Case]


def split_cases(
    cases: Iterable[Case], catalogue: Catalogue, generated: Iterable[str] = (), seed: str = SEED
) -> Split:
    """About a third of the cases kept aside, and the rest to choose on."""
    is_judge, split = judges(catalogue, generated, seed), Split([], [])
    for case in cases:
        (split.kept_aside if is_judge(case.message) else split.choosing).append(case)
    return split


def judges(
    catalogue: Catalogue, generated: Iterable[str], seed: str = SEED
) -> Callable[[str], bool]:
    """A test of whether a message judges advice.

    Examples and `generated` messages never do, since they echo what the router is given.
    """
    echoes = example_gists(catalogue) | set(map(gist, generated))
    return lambda message: is_kept_aside(message, seed) and gist(message) not in echoes


def is_kept_aside(message: str, seed: str = SEED) -> bool:
    """Draws a message's side from its own words, so no other case moves it or parts its twins."""
    return _draw(f"{seed}:{gist(message)}") == 0


@lru_cache(maxsize=65_536)
def _draw(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()) % _ONE_IN
