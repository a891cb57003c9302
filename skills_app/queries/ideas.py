"""The test ideas on offer for a skill, and the catalogue in which they are tried."""

from typing import NamedTuple

from django.db.models import QuerySet

from skills_app.analysis.ideas.checklist import Line, checklist
from skills_app.analysis.ideas.idea import Idea, Ideas
from skills_app.core.catalogue import MAIN, Catalogue
from skills_app.core.skill import NO_SKILL
from skills_app.core.text import gist
from skills_app.models import OPEN, Change, Draft, EvalCase, Skill, Study
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.deployments import canary_edition
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import IDEAS


class Setting(NamedTuple):
    """A catalogue that holds a skill."""

    catalogue: Catalogue
    # The change that it comes from, when the skill is not live.
    change: Change | None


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
    study, found = IDEAS.latest(skill=skill)
    skills = setting.catalogue.by_name
    if found:
        # A skill may have been retired since.
        kept = (i for i in found.ideas if i.expected in skills or i.expected == NO_SKILL)
        found = found.replace(ideas=tuple(kept))
    current = EvalCase.objects.filter(retired=False)
    near = current.filter(skills__name__in=[skill.name, found.neighbour if found else ""])
    taken = set(map(gist, current.values_list("message", flat=True)))
    rows = list(near.distinct())
    typed = [row.case for row in rows if not row.from_conversation]
    lines = checklist(skills[skill.name], [row.case for row in rows], typed, found, taken)
    taken |= {gist(line.idea.message) for line in lines if line.idea}
    ideas = [idea for idea in found.ideas if gist(idea.message) not in taken] if found else []
    return Offer(study, found, lines, ideas)


def setting_of(skill: Skill) -> Setting | None:
    """Where the skill is: live, on trial or else in the latest open change that brings it in."""
    for served in (live_catalogue(MAIN), canary_edition().catalogue_for(MAIN)):
        if skill.name in served.by_name:
            return Setting(served, None)
    draft = open_drafts(skill).first()
    return (
        Setting(Proposal(draft.change).candidate.catalogue_for(MAIN), draft.change)
        if draft
        else None
    )


def open_drafts(skill: Skill) -> QuerySet[Draft]:
    drafts = Draft.objects.filter(skill=skill, change__state__in=OPEN).exclude(definition=None)
    return drafts.select_related("change").order_by("-change__updated")
