"""Which cases to run first, so that what an edit breaks shows early. No result depends on it."""

from collections.abc import Sequence

from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.similarity import LONGEST_READ, indexed_texts

_BATCH = 500


def likely_to_move_first(a: Catalogue, b: Catalogue, cases: Sequence[Case]) -> list[int]:
    """Indexes: the cases of an edited skill, then the rest by likeness to the edited words."""
    before, after = ({(s.name, s.definition.digest) for s in each.skills} for each in (a, b))
    edited = {name for name, _digest in before ^ after}
    messages = [case.message[:LONGEST_READ] for case in cases]
    pull = _pull(indexed_texts(a), indexed_texts(b), messages)
    return sorted(
        range(len(cases)), key=lambda at: (edited.isdisjoint(cases[at].skills), -pull[at])
    )


def _pull(before: set[str], after: set[str], messages: list[str]) -> list[float]:
    if before == after:
        return [0] * len(messages)
    removed, added = sorted(before - after), sorted(after - before)
    # A sample of the messages tells which n-grams are common.
    space = GramSpace(messages[:: len(messages) // _BATCH + 1], [*removed, *added])
    old, new = (space.vectors(texts or [""]).sum(axis=0) for texts in (removed, added))
    # Words in both wordings cancel out.
    shift = abs(new - old)
    return [
        pull
        for start in range(0, len(messages), _BATCH)
        for pull in (space.vectors(messages[start : start + _BATCH]) @ shift).tolist()
    ]
