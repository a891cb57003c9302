"""What an import would do to the skills. Nothing is written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skills_app.analysis.import_choices import ImportChoices, chosen
from skills_app.analysis.renames import as_successor, likely_renames, with_skill_names
from skills_app.analysis.versioning import next_number
from skills_app.core import skill as core
from skills_app.core.finding import Finding, Place, Problem
from skills_app.core.lint.errors import skill_errors
from skills_app.core.lint.secrets import secret_errors
from skills_app.core.source_names import source_name
from skills_app.formats.skills.entry import Entry
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.said import follow_entry, said_after
from skills_app.i18n import say
from skills_app.models import Owner, Skill, Source, User, Version
from skills_app.queries.access import edits_for, is_admin
from skills_app.queries.bases import Bases
from skills_app.queries.catalogue import levels, live_edition, skills_by_name

# shelved: switched off in the file and new here, so kept as a retired skill.
# gone: no longer in the source, and left live.
Status = Literal["new", "changed", "renamed", "retired", "gone", "shelved", "same"]


class Said(NamedTuple):
    """What the source says of a skill, where that is news. See `SourceTool`."""

    definition: core.Definition | None
    is_whole: bool = False
    number: str = ""


class SkillStep(NamedTuple):
    status: Status
    skill: core.Skill
    # For one that is renamed, under its old name.
    live: core.Skill | None
    said: Said | None = None
    # With the source's words where the owner's stay, if both changed the same ones.
    offered: core.Definition | None = None
    has_gone: bool = False
    # For one that has gone, the new tool that it seems to be, if someone said that it is not.
    lookalike: str = ""

    @property
    def draft(self) -> core.Definition | None:
        return None if self.status == "retired" else self.skill.definition


@dataclass
class SkillPlanner:
    files: SkillFiles
    source: str
    choices: ImportChoices
    default_owner: str
    actor: User
    refused: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._live, self._levels = live_edition().by_name, levels()
        self._rows = {name.lower(): row for name, row in skills_by_name().items()}
        self._owners = {owner.name.lower(): owner for owner in Owner.objects.all()}
        self._bases = Bases(self.source)
        self._is_fetched = Source.objects.filter(name=self.source).exclude(url="").exists()

    def steps(self) -> list[SkillStep]:
        gone, alike = self._gone()
        formers = {
            name: was
            for was, name in alike.items()
            if chosen(self.choices.rename, was, unsaid=True)
        }
        steps = []
        for place, entry in self.files.entries:
            row = self._row(entry)
            step = self._step(entry, row, formers.get(self._name(entry), ""))
            if faults := list(self._faults(entry, step, row)):
                self.refused += map(place.problem, faults)
            else:
                steps.append(step)
                self._note(place, entry, step, row)
        renames = {s.live.name: s.skill.name for s in steps if s.live and s.status == "renamed"}
        for name in gone:
            # One whose successor is refused stays as it is.
            if name in renames or name not in formers.values():
                steps.append(self._gone_step(name, name in renames, alike.get(name, "")))
        return self._following_names(steps, renames) if renames else steps

    def _row(self, entry: Entry) -> Skill | None:
        return self._rows.get(entry.skill.name.lower())

    def _name(self, entry: Entry) -> str:
        return (self._row(entry) or entry.skill).name

    def _gone(self) -> tuple[list[str], dict[str, str]]:
        """The live skills that the source no longer has, and the new names that some may have."""
        held = {name: said for name, said in self._bases.held().items() if name in self._live}
        entries = {self._name(entry): entry for _place, entry in self.files.entries}
        if any(note.finding.code == "tools_more_pages" for note in self.files.notes):
            return [], {}
        gone = {
            name: held[name]
            for name in sorted(held.keys() - entries.keys())
            if not self.files.may_have_refused(name)
        }
        new = {
            name: entry.skill.definition
            for name, entry in entries.items()
            if entry.enabled and name not in self._live and not self._was_retired_here(name)
        }
        alike = likely_renames(gone, new) if gone else {}
        # Unnamed imports may each bring a few skills. One with under half is not the whole list.
        if not self.source and 2 * (len(gone) - len(alike)) > len(held):
            return [], {}
        return list(gone), alike

    def _was_retired_here(self, name: str) -> bool:
        own = self._bases.own(name)
        return bool(own and own.said) and not self._overwrites(name)

    def _overwrites(self, name: str) -> bool:
        return chosen(self.choices.overwrite, name, unsaid=False)

    def _step(self, entry: Entry, row: Skill | None, was: str) -> SkillStep:
        name, written = self._name(entry), entry.skill.definition
        live, labelled = self._live.get(was or name), self._rows[was.lower()] if was else row
        owner = labelled.owner.name if labelled else entry.skill.owner or self.default_owner
        skill = entry.skill.replace(name=name, owner=owner or Owner.UNASSIGNED)
        if not entry.enabled:
            status: Status = "retired" if live else "same" if row else "shelved"
            return SkillStep(status, skill, live, Said(None) if live else None)
        if live is None and self._was_retired_here(name):
            return SkillStep("same", skill, None)
        said = Said(written, entry.is_whole, skill.version)
        # A tool that comes back to its source has its owner's words again.
        last = row.versions.first() if row and not live and self._bases.own(name) else None
        mine = live.definition if live else last.definition if last else None
        if mine is None:
            return SkillStep("new", skill, None, said)
        is_named, own = bool(self.source), self._bases.own(was or name, entry)
        base = mine if self._overwrites(was or name) else self._bases.base(was or name, entry, mine)
        # Only what this source has said before can be taken back by its silence.
        is_own = bool(own and base is own.said)
        definition, offered = follow_entry(entry, base, mine, is_named=is_named and is_own)
        if own and own.said:
            said = said._replace(definition=said_after(entry, own.said, mine, is_named=is_named))
        skill = skill.replace(definition=definition)
        if live and was:
            return SkillStep("renamed", self._successor(skill, live), live, said, offered)
        if live is None or definition.digest != mine.digest:
            return SkillStep("changed" if live else "new", skill, live, said, offered)
        is_known = (
            own and own.said and said.definition and own.said.digest == said.definition.digest
        )
        is_news = not is_known and not any(secret_errors(entry.skill))
        return SkillStep("same", skill, live, said if is_news else None, offered)

    def _successor(self, skill: core.Skill, old: core.Skill) -> core.Skill:
        """With the title that people gave it, and the next number of its history."""
        used = Version.objects.filter(skill__name__in=[old.name, skill.name])
        is_titled = old.title not in ("", source_name(old))
        return skill.replace(
            definition=as_successor(skill.definition, old.name),
            title=old.title if is_titled else skill.title,
            version=next_number(list(used.values_list("number", flat=True)), "major"),
        )

    def _gone_step(self, name: str, is_renamed: bool, lookalike: str) -> SkillStep:
        live = self._live[name]
        retires = is_renamed or chosen(self.choices.retire, name, unsaid=bool(self.source))
        return SkillStep(
            "retired" if retires else "gone",
            live.replace(version=""),
            live,
            Said(None) if retires else None,
            has_gone=True,
            lookalike="" if is_renamed else lookalike,
        )

    def _following_names(self, steps: list[SkillStep], names: dict[str, str]) -> list[SkillStep]:
        """With every skill that points at a renamed one, from this source or not."""
        listed = {step.skill.name for step in steps}
        others = [s.replace(version="") for s in self._live.values() if s.name not in listed]
        found = []
        for step in (*steps, *(SkillStep("same", each, each) for each in others)):
            definition = with_skill_names(step.skill.definition, names)
            is_served = step.status in ("new", "renamed") or (step.live and step.draft)
            if is_served and definition != step.skill.definition:
                status = "changed" if step.status in ("same", "gone") else step.status
                found.append(
                    step._replace(
                        status=status,
                        skill=step.skill.replace(definition=definition),
                        offered=step.offered and with_skill_names(step.offered, names),
                    )
                )
            elif step.skill.name in listed:
                found.append(step)
        return found

    def _faults(self, entry: Entry, step: SkillStep, row: Skill | None) -> Iterator[Finding]:
        skill, owner = step.skill, self._owners.get(step.skill.owner.lower())
        rival = next((each for each in self._bases.others(skill.name) if each.url), None)
        if skill.definition.level not in self._levels:
            yield Finding.of("level_unknown", level=skill.definition.level)
        elif self._is_fetched and rival and skill.name in self._live:
            yield Finding.of("source_taken", name=skill.name, source=rival.name)
        elif not (row or is_admin(self.actor) or (owner and edits_for(self.actor, owner))):
            yield Finding.of("import_not_owner", name=skill.name, owner=skill.owner)
        elif step.status not in ("same", "retired") or step.offered:
            yield from list(secret_errors(skill)) or secret_errors(entry.skill)

    def _note(self, place: Place, entry: Entry, step: SkillStep, row: Skill | None) -> None:
        found = list(_labels_kept(entry.skill, row)) if row else []
        name = step.skill.name
        if step.status in ("new", "changed", "renamed"):
            errors = skill_errors(step.skill)
            found += (Finding.of("import_fault", name=name, fault=say(each)) for each in errors)
        elif entry.enabled and step.live is None:
            found.append(Finding.of("import_stays_retired", name=name))
        self.notes += map(place.problem, found)


def _labels_kept(skill: core.Skill, row: Skill) -> Iterator[Finding]:
    """An import is reviewed by the skill's Owner, so it cannot choose another."""
    for given, held in ((skill.title, row.title), (skill.owner, row.owner.name)):
        if given and given.lower() != held.lower():
            yield Finding.of("import_label_kept", name=row.name, value=given)
