"""How one edition differs from another, in everything that a release holds."""

from typing import Any, NamedTuple

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.core.catalogue import Catalogue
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


def differences(old: Edition | Catalogue, new: Edition | Catalogue) -> list[SkillDifference]:
    """The skills that were added, retired or changed. A new version number alone is no change."""
    pairs = (
        SkillDifference(name, old.by_name.get(name), new.by_name.get(name))
        for name in sorted(old.by_name.keys() | new.by_name.keys())
    )
    return [pair for pair in pairs if pair.old is not pair.new and pair.parts]


def assistant_differences(old: Edition, new: Edition) -> dict[str, dict[str, tuple[Any, Any]]]:
    """By assistant, the old and new value of each field or router setting that differs."""
    names = dict.fromkeys(each.name for each in (*old.assistants, *new.assistants))
    found = {name: settings_moved(old.assistant(name), new.assistant(name)) for name in names}
    return {name: moved for name, moved in found.items() if moved}


def settings_moved(old: Assistant | None, new: Assistant | None) -> dict[str, tuple[Any, Any]]:
    was, now = _settings(old), _settings(new)
    pairs = {key: (was.get(key), now.get(key)) for key in was | now}
    # As digests, because Python takes 1 and True for the same and a model server does not.
    return {key: pair for key, pair in pairs.items() if len({*map(digest, pair)}) > 1}


def skills_moved(old: Edition, new: Edition) -> set[str]:
    """The skills that both editions hold, and that some assistant gains or loses."""
    names = old.catalogues.keys() | new.catalogues.keys()
    moved = (
        old.catalogue_for(n).by_name.keys() ^ new.catalogue_for(n).by_name.keys() for n in names
    )
    return set().union(*moved) & old.by_name.keys() & new.by_name.keys()


def _settings(assistant: Assistant | None) -> dict[str, Any]:
    if assistant is None:
        return {}
    return assistant.model_dump(mode="json", exclude={"name", "router"}) | dict(assistant.router)


def _parts(skill: Skill | None) -> dict[str, Any]:
    if skill is None:
        return {}
    plain = skill.model_dump(exclude={"name", "version", "definition"})
    return plain | {"definition": skill.definition.digest}
