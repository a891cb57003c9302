"""Skills that compete: by their wording, and by the messages that one takes from the other."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import Q

from skills_app.core.advice.overlap import alike_pairs
from skills_app.core.routing.protocols import Embedder
from skills_app.core.skill import Skill
from skills_app.models import (
    OPEN,
    Change,
    DismissedOverlap,
    Draft,
    EvalResult,
    EvalRun,
    Release,
    RunState,
)
from skills_app.queries.catalogue import catalogue_of
from skills_app.queries.evidence import last_finished_run
from skills_app.queries.traces import open_reports

Pair = tuple[str, str]

# A draft is named for a pair that is alike already only if it adds this much.
_CLOSER = 0.02


@dataclass
class Overlap:
    pair: Pair
    # 0 for a pair that is confused without being worded alike.
    likeness: float = 0
    # By case, its message and the skill that took it.
    taken: dict[int, tuple[str, str]] = field(default_factory=dict)
    reported: set[int] = field(default_factory=set)
    # The open changes that bring it about or make it worse.
    changes: set[Change] = field(default_factory=set)


def dismissed_pairs() -> set[Pair]:
    return set(DismissedOverlap.objects.values_list("first__name", "second__name"))


def pair_of(first: str, second: str) -> Pair:
    return min(first, second), max(first, second)


def find_overlaps(live: Release | None, embedder: Embedder | None) -> list[Overlap]:
    """Most messages at stake first, dismissed ones included."""
    found: dict[Pair, Overlap] = {}
    drafts = Draft.objects.filter(change__state__in=OPEN).select_related("skill", "change__author")
    wordings: list[tuple[Skill, Change | None]] = [(s, None) for s in catalogue_of(live).skills]
    wordings += [
        (Skill(name=d.skill.name, definition=d.definition), d.change)
        for d in drafts
        if d.definition
    ]
    names = {skill.name for skill, _change in wordings}

    def overlap(first: str, second: str) -> Overlap:
        pair = pair_of(first, second)
        return found.setdefault(pair, Overlap(pair))

    for first, second, likeness, changes in _alike(wordings, embedder):
        each = overlap(first, second)
        if not changes or likeness > each.likeness + _CLOSER:
            each.likeness = likeness
            each.changes |= changes
    reports = [
        (r.case_id, r.case.message, r.case.case.skills, r.chosen) for r in open_reports(live)
    ]
    reported = {case_id for case_id, *_rest in reports}
    for change, confusions in [(None, reports), *_confusions_in_runs(live)]:
        for case_id, message, expected, chosen in confusions:
            for name in expected if chosen in names and chosen not in expected else ():
                if name in names:
                    each = overlap(name, chosen)
                    each.taken[case_id] = message, chosen
                    each.reported |= reported & {case_id}
                    each.changes |= {change} if change else set()
    return sorted(found.values(), key=lambda each: (-len(each.taken), -each.likeness, each.pair))


def _alike(
    wordings: list[tuple[Skill, Change | None]], embedder: Embedder | None
) -> list[tuple[str, str, float, set[Change]]]:
    """Live pairs first. Two drafts are set against each other too, whoever's they are."""
    drafted = {(skill.name, change) for skill, change in wordings if change}
    found = []
    for first, second, likeness in alike_pairs([skill for skill, _change in wordings], embedder):
        (a, of_a), (b, of_b) = wordings[first], wordings[second]
        # A draft never meets the live wording of a skill that its own change rewrites.
        if a.name != b.name and not (of_a is None and (a.name, of_b) in drafted):
            found.append((a.name, b.name, likeness, {each for each in (of_a, of_b) if each}))
    return sorted(found, key=lambda each: len(each[3]))


Confusion = tuple[int, str, tuple[str, ...], str]


def _confusions_in_runs(live: Release | None) -> Iterator[tuple[Change | None, list[Confusion]]]:
    """What the newest run that holds live got wrong, and what each open change breaks."""
    finished = EvalRun.objects.filter(state=RunState.FINISHED)
    if live and (run := finished.filter(Q(release=live) | Q(change__release=live)).first()):
        is_arm_a = run.release_id == live.number
        wrong = ("still_wrong", "fixed" if is_arm_a else "broken")
        yield None, _confusions(run, wrong, "skill_a" if is_arm_a else "skill_b")
    for change in Change.objects.filter(state__in=OPEN, runs__in=finished).distinct():
        if run := last_finished_run(change):
            yield change, _confusions(run, ("broken",), "skill_b")


def _confusions(run: EvalRun, movements: tuple[str, ...], column: str) -> list[Confusion]:
    rows = EvalResult.objects.filter(run=run, movement__in=movements, case__retired=False)
    return [
        (pk, case.message, case.skills, chosen)
        for pk, case, chosen in rows.values_list("case", "case__case", column)
    ]
