"""Where a boundary between two live skills might be drawn."""

from typing import NamedTuple

from skills_app.analysis.overlaps import line_for
from skills_app.models import User
from skills_app.queries.catalogue import live_catalogue, live_release
from skills_app.queries.overlaps import confused_pairs, pair_of


class Boundary(NamedTuple):
    # What each of the two is not for.
    lines: tuple[str, str]
    # Each message that went astray, with the skill that took it.
    taken: list[tuple[str, str]]


def offer_boundary(name: str, other: str, reader: User) -> Boundary:
    live = live_catalogue().by_name
    confused = confused_pairs(live_release(), reader).get(pair_of(name, other))
    taken = list(confused.taken.values()) if confused else []
    first, second = (
        line_for(live[loser].definition, [text for text, by in taken if by != loser])
        for loser in (other, name)
    )
    return Boundary((first, second), taken)
