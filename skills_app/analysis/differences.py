"""How one catalogue differs from another, in everything that a release holds."""

from typing import Any, NamedTuple

from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.record import digest
from skills_app.core.skill import Skill


class SkillDifference(NamedTuple):
    name: str
    old: Skill | None
    new: Skill | None

    @property
    def parts(self) -> dict[str, tuple[Any, Any]]:
        """The old and new value of each field that differs, with a definition as its digest."""
        old, new = _parts(self.old), _parts(self.new)
        pairs = {key: (old.get(key), new.get(key)) for key in old | new}
        return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def differences(old: Catalogue, new: Catalogue) -> list[SkillDifference]:
    """The skills that were added, retired or changed. A new version number alone is no change."""
    pairs = (
        SkillDifference(name, old.by_name.get(name), new.by_name.get(name))
        for name in sorted(old.by_name.keys() | new.by_name.keys())
    )
    return [pair for pair in pairs if pair.old is not pair.new and pair.parts]


def router_differences(old: RouterSettings, new: RouterSettings) -> dict[str, tuple[Any, Any]]:
    pairs = {name: (getattr(old, name), value) for name, value in new}
    # As digests, because Python takes 1 and True for the same and a model server does not.
    return {name: pair for name, pair in pairs.items() if digest(pair[0]) != digest(pair[1])}


def _parts(skill: Skill | None) -> dict[str, Any]:
    if skill is None:
        return {}
    plain = skill.model_dump(exclude={"name", "version", "definition"})
    return plain | {"definition": skill.definition.digest}
