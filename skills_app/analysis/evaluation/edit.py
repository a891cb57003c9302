"""What differs between the two catalogues of a comparison, as their assistant reads them."""

from collections import defaultdict
from functools import cached_property

from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import Wording
from skills_app.core.text import gist


class Edit:
    def __init__(self, a: Catalogue, b: Catalogue) -> None:
        self.a, self.b = a, b

    @cached_property
    def touched(self) -> frozenset[str]:
        """The skills that are new, gone, or different in anything that the assistant reads."""
        before, after = (
            {(skill.name, skill.definition.digest) for skill in each.as_read}
            for each in (self.a, self.b)
        )
        return frozenset(name for name, _digest in before ^ after)

    @cached_property
    def reworded(self) -> frozenset[str]:
        """The skills that both have, with different descriptions."""
        before = self.a.by_name
        return frozenset(
            skill.name
            for skill in self.b.skills
            if skill.name in before
            and skill.definition.description != before[skill.name].definition.description
        )

    def wordings(self, name: str) -> tuple[Wording, Wording]:
        """Of a skill that both have."""
        return self.a.by_name[name].definition.wording, self.b.by_name[name].definition.wording

    @cached_property
    def by_summary(self) -> defaultdict[str, list[tuple[str, Wording]]]:
        """B's skills, by the gist of their summaries."""
        found = defaultdict(list)
        for skill in self.b.skills:
            wording = skill.definition.wording
            found[gist(wording.summary)].append((skill.name, wording))
        return found

    @cached_property
    def keeps_the_chooser(self) -> bool:
        return (self.a.way, self.a.router) == (self.b.way, self.b.router)

    @cached_property
    def replaces_a_model(self) -> bool:
        """What it replaces may have gone for good, and that must not stop B from being tested."""
        old, new = self.a.router, self.b.router
        return bool(
            old.servers - new.servers
            or (old.model and (old.model, old.endpoint) != (new.model, new.endpoint))
            or (old.embeds_on_a_server and old.embedder != new.embedder)
        )
