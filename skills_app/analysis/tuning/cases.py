"""Which cases tuning learns from, which it is judged on, and what it was done with."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from skills_app.analysis.evaluation.scoring import example_gists
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.record import Record, digest
from skills_app.core.text import gist

SEED = 1
# In each part. With fewer, one case would move a rate by more than ten points.
FEWEST = 10


class Split(NamedTuple):
    choosing: list[Case]
    aside: list[Case]

    @property
    def is_enough(self) -> bool:
        return min(len(self.choosing), len(self.aside)) >= FEWEST


class Basis(Record):
    """What a result holds for."""

    skills: str
    cases: str
    router: RouterSettings

    @classmethod
    def of(cls, catalogue: Catalogue, cases: Iterable[Case]) -> "Basis":
        return cls.of_digests(catalogue, (case.digest for case in cases))

    @classmethod
    def of_digests(cls, catalogue: Catalogue, cases: Iterable[str]) -> "Basis":
        return cls(
            skills=catalogue.skills_digest, cases=digest(sorted(cases)), router=catalogue.router
        )


def telling(catalogue: Catalogue, cases: Iterable[Case]) -> list[Case]:
    """Without those that repeat a skill's example, whose scores no real message would reach."""
    examples = example_gists(catalogue)
    return [case for case in cases if gist(case.message) not in examples]


def split(cases: Iterable[Case], seed: int = SEED) -> Split:
    """About half each, by the message alone.

    So a case keeps its part when others are added or it is relabelled, and twins stay together.
    """
    parts = Split([], [])
    for case in cases:
        parts[_part(seed, gist(case.message))].append(case)
    return parts


def part_sizes(catalogue: Catalogue, messages: Iterable[str]) -> tuple[int, int]:
    """Of the `split` of the `telling` cases, given only their messages."""
    examples = example_gists(catalogue)
    parts = [_part(SEED, each) for each in map(gist, messages) if each not in examples]
    return parts.count(0), parts.count(1)


@lru_cache(maxsize=65_536)
def _part(seed: int, message_gist: str) -> int:
    return int(digest([seed, message_gist])[-1], 16) % 2
