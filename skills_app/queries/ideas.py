"""The test ideas on offer for a skill, and the catalogue in which they are tried."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from skills_app.analysis.assistants import Edition
from skills_app.analysis.ideas.checklist import Line, checklist
from skills_app.analysis.ideas.idea import Idea, Ideas
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import NO_SKILL
from skills_app.core.text import gist
from skills_app.models import OPEN, Change, Draft, EvalCase, Skill, Study
from skills_app.queries.catalogue import live_edition
from skills_app.queries.deployments import canary_edition
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import IDEAS


class Setting(NamedTuple):
    """An assistant's catalogue that holds a skill."""

    catalogue: Catalogue
    # The change that it comes from, when the skill is not live.
    change: Change | None
    has_all_skills: bool

    def scoped(self, case: Case) -> Case:
        """What no skill of this assistant's fits may well be for a skill that another has."""
        if case.skills or self.has_all_skills:
            return case
        return case.replace(assistants=(self.catalogue.assistant,))


class Offer(NamedTuple):
    study: Study | None
    found: Ideas | None
    lines: list[Line]
    # Those that are not yet cases, and that the checklist does not offer.
    ideas: list[Idea]

    @property
    def all(self) -> list[Idea]:
        return [*(line.idea for line in self.lines if line.idea), *self.ideas]


def on_offer(skill: Skill, setting: Setting) -> Offer:
    study, found = IDEAS.latest(setting.catalogue.assistant, skill=skill)
    skills = setting.catalogue.by_name
    if found:
        # A skill may have been retired since.
        kept = (i for i in found.ideas if i.expected in skills or i.expected == NO_SKILL)
        found = found.replace(ideas=tuple(kept))
    current = EvalCase.objects.filter(retired=False)
    near = current.filter(skills__name__in=[skill.name, found.neighbour if found else ""])
    taken = set(map(gist, current.values_list("message", flat=True)))
    rows = [row for row in near.distinct() if row.case.applies_to(setting.catalogue)]
    typed = [row.case for row in rows if not row.from_conversation]
    lines = checklist(skills[skill.name], [row.case for row in rows], typed, found, taken)
    taken |= {gist(line.idea.message) for line in lines if line.idea}
    ideas = [idea for idea in found.ideas if gist(idea.message) not in taken] if found else []
    return Offer(study, found, lines, ideas)


def edition_holding(skill: Skill) -> Edition:
    """The first edition in which an assistant has the skill, or else live."""
    for edition, _change in _editions(skill):
        if any(skill.name in each.by_name for each in edition.catalogues.values()):
            return edition
    return live_edition()


def setting_of(skill: Skill, assistant: str) -> Setting | None:
    for edition, change in _editions(skill):
        catalogue = edition.catalogue_for(assistant)
        if skill.name in catalogue.by_name:
            return Setting(catalogue, change, len(catalogue.skills) == len(edition.skills))
    return None


def _editions(skill: Skill) -> Iterator[tuple[Edition, Change | None]]:
    """Where a skill may be: live, on trial or else in the latest open change that brings it in."""
    yield live_edition(), None
    yield canary_edition(), None
    if draft := open_drafts(skill).first():
        yield Proposal(draft.change).candidate, draft.change


def open_drafts(skill: Skill) -> QuerySet[Draft]:
    drafts = Draft.objects.filter(skill=skill, change__state__in=OPEN).exclude(definition=None)
    return drafts.select_related("change").order_by("-change__updated")
