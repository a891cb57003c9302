"""The catalogue as people browse it, and how well each skill is tested."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from skills_app.core import skill as core
from skills_app.core.text import fold, loose
from skills_app.models import (
    OPEN,
    Change,
    Draft,
    EvalCase,
    LabelEdit,
    Owner,
    PermissionLevel,
    Release,
    Report,
    Skill,
    Version,
)
from skills_app.queries.cases import present_skills
from skills_app.queries.catalogue import live_edition, live_release, skills_by_name
from skills_app.queries.deployments import canary_edition
from skills_app.queries.reports import expecting, open_reports


class Listing(NamedTuple):
    row: Skill
    live: core.Skill | None
    # Live, or else as drafted, or else as it last was.
    definition: core.Definition
    is_changing: bool
    is_on_trial: bool
    # By kind.
    cases: Counter[str]

    @property
    def case_count(self) -> int:
        return self.cases.total()

    @property
    def is_retired(self) -> bool:
        return not (self.live or self.is_changing or self.is_on_trial)


def find_skills(
    search: str = "",
    owner: Owner | None = None,
    level: PermissionLevel | None = None,
    state: str = "",
) -> list[Listing]:
    words = loose(search).split()

    def fits(each: Listing) -> bool:
        states = {"changing": each.is_changing, "untested": not each.cases}
        return (
            each.is_retired == (state == "retired")
            and states.get(state, True)
            and owner in (None, each.row.owner)
            and (level is None or level.key == each.definition.level)
            and (not words or all(map(_searched(each).__contains__, words)))
        )

    return sorted(filter(fits, _listings()), key=lambda each: fold(str(each.row)))


def changes_to(skill: Skill) -> QuerySet[Change]:
    """The open changes that edit, retitle or hand over the skill."""
    edits = Q(drafts__skill=skill) | Q(label_edits__skill=skill)
    return Change.objects.filter(edits, state__in=OPEN).distinct()


def skill_titles(*, discarded: bool = False) -> dict[str, str]:
    """By name, of those that have been published or still may be, or with `discarded` of all."""
    drafts = Draft.objects.filter(skill=OuterRef("pk"), change__state__in=OPEN)
    is_kept = Exists(Version.objects.filter(skill=OuterRef("pk"))) | Exists(drafts)
    rows = Skill.objects.order_by() if discarded else Skill.objects.filter(is_kept)
    return {name: title or name for name, title in rows.values_list("name", "title")}


def titled_alike(title: str) -> list[Skill]:
    """The skills in use that have this title, or that an open change would give it."""
    coming = LabelEdit.objects.filter(change__state__in=OPEN).select_related("skill")
    titles = [
        *((each, str(each)) for each in present_skills()),
        *((each.skill, each.title) for each in coming),
    ]
    return [skill for skill, held in titles if loose(held).split() == loose(title).split()]


def versions_of(skill: Skill) -> QuerySet[Version]:
    """Newest first."""
    return skill.versions.select_related("author", "change")


def reports_about(skill: Skill) -> QuerySet[Report]:
    """The open reports that say this skill should have answered."""
    return expecting(open_reports(live_release()), skill.name)


def _listings() -> list[Listing]:
    live, rows = live_edition().by_name, skills_by_name()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    tally = EvalCase.objects.filter(retired=False).values_list("skills__name", "kind").order_by()
    for name, kind, count in tally.annotate(count=Count("id")):
        counts[name][kind] = count
    drafts = Draft.objects.filter(change__state__in=OPEN)
    changing = set(drafts.values_list("skill__name", flat=True))
    absent = [row.pk for name, row in rows.items() if name not in live]
    held = dict(
        Version.objects.filter(skill__in=absent)
        .order_by("id")
        .values_list("skill__name", "definition")
    )
    drafted = drafts.filter(skill__in=absent).values_list("skill__name", "definition")
    held |= {name: definition for name, definition in drafted if definition}
    held |= {name: skill.definition for name, skill in live.items()}
    tried = {
        skill.name
        for skill in canary_edition().skills
        if skill.name not in live or skill.version != live[skill.name].version
    }
    return [
        Listing(rows[name], live.get(name), each, name in changing, name in tried, counts[name])
        for name, each in held.items()
    ]


def _searched(each: Listing) -> str:
    d = each.definition
    texts = [
        each.row.name,
        each.row.title,
        d.description,
        d.group,
        *d.tags,
        *(e.user for e in d.examples),
    ]
    return _loose("\n".join(texts))


_loose = lru_cache(maxsize=4096)(loose)


def was_given_to(assistant: str, skill: str) -> bool:
    """Whether any release gives the assistant this skill, or all skills."""
    rosters = Release.objects.values_list("roster", flat=True).iterator()
    return any(a.name == assistant and a.has(skill) for each in rosters for a in each.assistants)
