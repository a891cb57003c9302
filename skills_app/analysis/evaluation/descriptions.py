"""Whether a changed description, read alone, still says what its skill's test messages ask for.

The built-in router also reads a skill's name and examples, which hide a ruined description from
it. A chat model leans on the description.
"""

from collections.abc import Iterable

from skills_app.analysis.evaluation.edit import Edit
from skills_app.core.case import Case
from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.router import Router


def lost_skills(a: Router, b: Router, cases: Iterable[Case]) -> frozenset[str]:
    """The skills whose descriptions have stopped matching. None, if a chat model reads them."""
    if b.chat:
        return frozenset()
    cases, lost = list(cases), set()
    for name in Edit(a.catalogue, b.catalogue).reworded:
        if messages := [case.message for case in cases if name in case.skills]:
            texts = [each.catalogue.by_name[name].definition.description for each in (a, b)]
            space = GramSpace(messages, texts)
            old, new = (space.vectors(texts) @ space.vectors(messages).T).sum(axis=1)
            if new < old / 2:
                lost.add(name)
    return frozenset(lost)
