"""Which cases may shape a suggestion, and which are kept aside to judge it."""

import hashlib
from collections.abc import Collection, Iterable
from typing import NamedTuple

from skills_app.analysis.evaluation.scoring import example_gists
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.text import gist

_SEED = "kept aside"
_ONE_IN = 3


class Split(NamedTuple):
    choosing: list[Case]
    kept_aside: list[Case]


def is_kept_aside(message: str) -> bool:
    """By its own words, so that no other case can move it and its twins stay on its side."""
    drawn = hashlib.sha256(f"{_SEED}:{gist(message)}".encode(errors="replace")).digest()
    return int.from_bytes(drawn) % _ONE_IN == 0


def split_cases(
    cases: Iterable[Case], catalogue: Catalogue, generated: Collection[str] = ()
) -> Split:
    """Examples and `generated` messages echo what the router is given, so they judge nothing."""
    echoes = example_gists(catalogue) | set(map(gist, generated))
    split = Split([], [])
    for case in cases:
        is_judge = is_kept_aside(case.message) and gist(case.message) not in echoes
        (split.kept_aside if is_judge else split.choosing).append(case)
    return split
