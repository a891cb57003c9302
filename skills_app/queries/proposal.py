"""A change laid over what is live: the catalogue and the cases that publishing it would give."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from skills_app.core import skill as core
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.evaluation.gate import Fingerprint
from skills_app.core.evaluation.result import SCORER
from skills_app.core.record import digest
from skills_app.models import CaseEdit, Change, Draft, EvalCase, Release, Skill
from skills_app.queries.catalogue import (
    catalogue_of,
    levels,
    live_release,
    skills_by_name,
    version_ids,
)


@dataclass(frozen=True)
class Proposal:
    """Read once and remembered, so make a new one after any write."""

    change: Change

    @cached_property
    def release(self) -> Release | None:
        return live_release()

    @property
    def live(self) -> Catalogue:
        return catalogue_of(self.release)

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return skills_by_name()

    @cached_property
    def drafts(self) -> list[Draft]:
        return list(self.change.drafts.select_related("skill__owner", "base"))

    @cached_property
    def case_edits(self) -> list[CaseEdit]:
        return list(self.change.case_edits.all())

    @property
    def can_be_canary(self) -> bool:
        """Whether it makes a new release, with a live one to set it beside."""
        return bool(self.release and (self.drafts or self.change.router))

    @property
    def is_empty(self) -> bool:
        return not (self.drafts or self.case_edits or self.change.router)

    @cached_property
    def digest(self) -> str:
        """What an approval is bound to."""
        drafts = [[d.skill.name, d.definition and d.definition.digest] for d in self.drafts]
        edits = [[e.target_id, e.after and e.after.digest] for e in self.case_edits]
        router = self.change.router and self.change.router.data()
        return digest([sorted(drafts), sorted(edits), router])

    @cached_property
    def candidate(self) -> Catalogue:
        """Arm B. Titles, Owners and the meaning of each level are today's."""
        held: dict[str, tuple[core.Definition | None, str]] = {
            skill.name: (skill.definition, skill.version) for skill in self.live.skills
        }
        held |= {draft.skill.name: (draft.definition, "") for draft in self.drafts}
        permissions = levels()
        skills = tuple(
            core.Skill(
                name=name,
                definition=definition,
                permission=permissions[definition.level],
                title=self.skills[name].title,
                version=version,
                owner=self.skills[name].owner.name,
            )
            for name, (definition, version) in held.items()
            if definition
        )
        edit, router = self.change.router, self.live.router
        return Catalogue(skills=skills, router=edit.applied_to(router) if edit else router)

    @cached_property
    def moved(self) -> list[Draft]:
        """Drafts whose skill has had another version go live since."""
        live = version_ids(self.release)
        return [draft for draft in self.drafts if draft.base_id != live.get(draft.skill_id)]

    def cases(self) -> dict[int, Case]:
        """The cases to run, by id, with this change's relabellings."""
        found = dict(self._unedited_cases().values_list("id", "case")) | self._relabelled
        return dict(sorted(found.items()))

    @cached_property
    def case_digests(self) -> dict[int, str]:
        found = dict(self._unedited_cases().values_list("id", "digest"))
        return found | {pk: case.digest for pk, case in self._relabelled.items()}

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(
            live=self.live.digest,
            change=self.digest,
            candidate=self.candidate.skills_digest,
            cases=digest(sorted(self.case_digests.items())),
            router=self.candidate.router.digest,
            scorer=SCORER,
        )

    def _unedited_cases(self) -> QuerySet[EvalCase]:
        """A case rests while a skill that it expects is in neither arm."""
        absent = self.skills.keys() - self.live.by_name.keys() - self.candidate.by_name.keys()
        return (
            EvalCase.objects.filter(retired=False)
            .exclude(skills__name__in=absent)
            .exclude(edits__change=self.change)
        )

    @property
    def _relabelled(self) -> dict[int, Case]:
        return {edit.target_id: edit.after for edit in self.case_edits if edit.after}
