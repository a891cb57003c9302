"""The assistants that share a console's skills, and the whole that a release holds."""

from functools import cached_property
from typing import Self

from skills_app.core.catalogue import MAIN, Catalogue, RouterEdit, RouterSettings, Way
from skills_app.core.record import Record, digest
from skills_app.core.skill import Skill

# It goes into addresses and the names of files.
NAME = r"[A-Za-z0-9_-]{1,64}"


class Assistant(Record):
    """One thing that customers talk to, such as the web chat or the phone line."""

    name: str = MAIN
    title: str = ""
    way: Way = "route"
    # None has them all. A retired skill keeps its place here, in case it is restored.
    skills: tuple[str, ...] | None = None
    router: RouterSettings = RouterSettings()

    def has(self, skill: str) -> bool:
        return self.skills is None or skill in self.skills


class Roster(Record):
    """A release's assistants, with `main` first."""

    assistants: tuple[Assistant, ...] = (Assistant(),)


class AssistantEdit(Record):
    """What a change does to one assistant. Whatever it leaves unset follows live."""

    removes: bool = False
    title: str | None = None
    way: Way | None = None
    has_all: bool | None = None
    # For one with a chosen set. As differences, so that two changes can each give it a skill.
    gains: tuple[str, ...] = ()
    loses: tuple[str, ...] = ()
    router: RouterEdit = RouterEdit()

    @classmethod
    def between(cls, live: Assistant | None, wanted: Assistant) -> Self:
        """The least edit that turns `live` into `wanted`. With no `live`, it adds the assistant."""
        base = live or Assistant()
        has_all, had, has = wanted.skills is None, set(base.skills or ()), set(wanted.skills or ())
        was = base.router.model_dump()
        # As digests, because Python takes 1 and True for the same and a model server does not.
        router = {
            k: v for k, v in wanted.router.model_dump().items() if digest(v) != digest(was[k])
        }
        return cls(
            title=None if wanted.title == base.title else wanted.title,
            way=None if live and wanted.way == live.way else wanted.way,
            has_all=None if has_all == (base.skills is None) else has_all,
            gains=tuple(sorted(has - had)),
            loses=() if has_all else tuple(sorted(had - has)),
            router=RouterEdit(values=router),
        )

    def applied_to(self, live: Assistant) -> Assistant:
        has_all = live.skills is None if self.has_all is None else self.has_all
        chosen = tuple(sorted({*(live.skills or ()), *self.gains}.difference(self.loses)))
        return Assistant(
            name=live.name,
            title=live.title if self.title is None else self.title,
            way=self.way or live.way,
            skills=None if has_all else chosen,
            router=self.router.applied_to(live.router),
        )


class AssistantEdits(Record):
    by_name: dict[str, AssistantEdit] = {}

    def applied_to(self, live: tuple[Assistant, ...]) -> tuple[Assistant, ...]:
        """An edit to an assistant that live lacks adds it, if the edit gives it a way."""
        held = {each.name: each for each in live}
        for name, edit in self.by_name.items():
            if edit.removes:
                held.pop(name, None)
            elif name in held or edit.way:
                held[name] = edit.applied_to(held.get(name) or Assistant(name=name))
        return tuple(held.values())


class Edition(Record):
    """The unit that is tested, published and rolled back: all skills, and all assistants."""

    skills: tuple[Skill, ...] = ()
    assistants: tuple[Assistant, ...] = (Assistant(),)

    @cached_property
    def by_name(self) -> dict[str, Skill]:
        return {skill.name: skill for skill in self.skills}

    @cached_property
    def catalogues(self) -> dict[str, Catalogue]:
        """What each assistant gets, by its name."""
        return {each.name: self._catalogue(each) for each in self.assistants}

    def assistant(self, name: str) -> Assistant | None:
        return next((each for each in self.assistants if each.name == name), None)

    def begin(self, name: str, way: Way) -> Assistant:
        """A new assistant. It has the embedder of `main`, which is known to load here."""
        main = self.catalogue_for(MAIN).router
        router = RouterSettings(embedder=main.embedder, embedder_endpoint=main.embedder_endpoint)
        return Assistant(name=name, way=way, router=router)

    def having(self, skill: str) -> list[Assistant]:
        return [each for each in self.assistants if skill in self.by_name and each.has(skill)]

    @property
    def default_takers(self) -> list[str]:
        """Who gets a new skill if nobody says: those that have all skills, or else `main`."""
        return [each.name for each in self.assistants if each.skills is None] or [MAIN]

    def catalogue_for(self, assistant: str) -> Catalogue:
        """Empty for an assistant that is not in this edition."""
        return self.catalogues.get(assistant) or Catalogue(assistant=assistant)

    @property
    def whole(self) -> Catalogue:
        """Every skill, set up as `main` is. Often that is `main`'s own, which is stored once."""
        main = self.catalogue_for(MAIN)
        return main if len(main.skills) == len(self.skills) else main.replace(skills=self.skills)

    @property
    def servers(self) -> frozenset[str]:
        return frozenset().union(*(each.router.servers for each in self.assistants))

    @cached_property
    def digest(self) -> str:
        """Covers all that can change a decision of any assistant."""
        return digest(sorted(each.setup_digest for each in self.catalogues.values()))

    def _catalogue(self, of: Assistant) -> Catalogue:
        chosen = self.by_name.keys() if of.skills is None else set(of.skills)
        skills = tuple(skill for skill in self.skills if skill.name in chosen)
        return Catalogue(skills=skills, router=of.router, assistant=of.name, way=of.way)
