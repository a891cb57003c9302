"""Whose approval a change needs."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Max, Q, QuerySet

from skills_app.analysis.differences import skills_moved
from skills_app.models import (
    CaseEdit,
    Change,
    Console,
    Draft,
    EvalResult,
    EvalRun,
    LabelEdit,
    LevelEdit,
    Owner,
    RunState,
    Skill,
)
from skills_app.queries.catalogue import live_edition
from skills_app.queries.people import people


def is_team() -> bool:
    """Whether more than one person can sign in."""
    return people().filter(is_active=True).count() > 1


def rules_in_force() -> Console:
    """The console's rules, in which self-approval lapses as soon as there is a second person."""
    rules = Console.objects.get()
    rules.one_person = rules.one_person and not is_team()
    return rules


def may_self_approve() -> bool:
    return rules_in_force().one_person


def affected_owners(change: Change) -> set[Owner]:
    return owners_by_change([change.pk])[change.pk]


def owners_by_change(changes: QuerySet[Change] | Collection[int]) -> dict[int, set[Owner]]:
    """By a change's id, the teams whose skills or cases it edits, or whose cases it breaks.

    A hand-over affects both teams, and a level's rules every team with a live skill at that level.
    So is the team of a skill that an assistant gains or loses.
    There a team with no people is not asked, as nobody could answer for it.
    """
    # Asked apart, since PostgreSQL would otherwise start from every case.
    runs = [each["last"] for each in last_finished_runs(changes)]
    broken = EvalResult.objects.filter(run__in=runs, movement="broken")
    edits = CaseEdit.objects.filter(change__in=changes).values_list("change", "before")
    edited = {
        *Draft.objects.filter(change__in=changes).values_list("change", "skill__name"),
        *broken.filter(case__skills__isnull=False).values_list("run__change", "case__skills__name"),
        *((change, name) for change, before in edits for name in before.skills),
    }
    levels = LevelEdit.objects.filter(change__in=changes).values_list("change", "level__key")
    touched = {
        (change, skill.name)
        for change, key in levels
        for skill in live_edition().skills
        if skill.definition.level == key
    }
    editing = Change.objects.filter(Q(pk__in=changes), assistants__isnull=False)
    live = live_edition()
    for change, held in editing.values_list("pk", "assistants"):
        after = live.replace(assistants=held.applied_to(live.assistants)) if held else live
        touched |= {(change, name) for name in skills_moved(live, after)}
    found: dict[int, set[Owner]] = defaultdict(set)
    for label in LabelEdit.objects.filter(change__in=changes).select_related("skill", "owner"):
        (touched if label.owner else edited).add((label.change_id, label.skill.name))
        found[label.change_id] |= {label.owner} if label.owner else set()
    skills = Skill.objects.filter(name__in={name for _change, name in edited | touched})
    owners = {skill.name: skill.owner for skill in skills.select_related("owner")}
    staffed = set(Owner.objects.filter(memberships__user__is_active=True)) if touched else set()
    for change, name in edited | {pair for pair in touched if owners[pair[1]] in staffed}:
        found[change].add(owners[name])
    return found


def last_finished_runs(changes: QuerySet[Change] | Collection[int]) -> QuerySet[Any]:
    """Their ids, as a subquery."""
    finished = EvalRun.objects.filter(change__in=changes, state=RunState.FINISHED).order_by()
    return finished.values("change").annotate(last=Max("id")).values("last")
