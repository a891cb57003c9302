"""What was read from files of skills, with what was refused or left out."""

from dataclasses import dataclass, field

from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.finding import Place, Problem
from skills_app.core.lint.secrets import prompt_errors, secret_errors
from skills_app.core.skill import Attachment, Skill
from skills_app.formats.skills.entry import Entry
from skills_app.wire.release import Addressee


@dataclass
class SkillFiles:
    """What was read. `entries` are sound whatever is refused; of namesakes, they hold the first."""

    entries: list[tuple[Place, Entry]] = field(default_factory=list)
    router: RouterSettings | None = None
    addressee: Addressee | None = None
    refused: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    # The paths that skills were read from, or failed to be. The others are attached or skipped.
    sources: set[str] = field(default_factory=set)
    # Secret attachments, with the line that gave each away.
    left_out: dict[Attachment, int] = field(default_factory=dict, repr=False)
    # The names of the refused skills, in lower case. None stands for any that are not known.
    unread: set[str | None] = field(default_factory=set)

    def may_have_refused(self, name: str) -> bool:
        """Whether a skill that was not read may be in the files after all."""
        return bool(self.unread & {None, name.lower()})

    @property
    def catalogue(self) -> Catalogue:
        skills = tuple(entry.skill for _, entry in self.entries if entry.enabled)
        whom, router = self.addressee or Addressee(), self.router or RouterSettings()
        return Catalogue(skills=skills, router=router, assistant=whom.name, way=whom.way)

    @property
    def switched_off(self) -> list[Skill]:
        return [entry.skill for _, entry in self.entries if not entry.enabled]

    @property
    def secrets(self) -> list[Problem]:
        """Those in the skills' own text, which cannot be left out."""
        in_prompt = prompt_errors(self.router) if self.router else ()
        return [Problem(finding=error) for error in in_prompt] + [
            place.problem(error)
            for place, entry in self.entries
            for error in secret_errors(entry.skill)
        ]
