"""A change's comparisons with live, and their results."""

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q, QuerySet

from skills_app.core.catalogue import MAIN
from skills_app.core.finding import Finding
from skills_app.models import Change, EvalCase, EvalResult, EvalRun, Report, Skill, User
from skills_app.models.runs import RunPart
from skills_app.queries.access import one_readable, readable
from skills_app.queries.catalogue import snapshot
from skills_app.queries.proposal import Proposal

# The results behind each count of a summary.
_GROUPS = {
    "errors": Q(movement="error"),
    "broken": Q(movement="broken"),
    "fixed": Q(movement="fixed", repeats_example=False),
    "wrong": Q(movement="still_wrong", repeats_example=False),
    "ties": Q(near_tie=True, case__is_probe=False),
    "unstable": Q(unstable=True, case__is_probe=False),
    "examples": Q(repeats_example=True),
    "all": Q(case__is_probe=False),
}
# A probe is worth showing only when something went wrong with it.
_SHOWN = _GROUPS["all"] | _GROUPS["broken"] | _GROUPS["errors"]


def runs_of(change: Change) -> QuerySet[EvalRun]:
    """Newest first, for a list. A summary is large, and is read only if it is asked for."""
    return change.runs.defer("summary")


def why_stale(run: EvalRun, proposal: Proposal) -> list[Finding]:
    """Why the run is no longer evidence for its change. A closed change needs none."""
    return proposal.fingerprint.moved_since(run.fingerprint) if proposal.change.is_open else []


def parts_of(run: EvalRun) -> list[RunPart]:
    return list(run.parts.all())


def find_results(run: EvalRun, **columns: str | bool) -> QuerySet[EvalResult]:
    """Those with these values. An empty value leaves its column open."""
    return run.results.filter(_SHOWN, **{name: value for name, value in columns.items() if value})


def results_in(of: EvalRun | RunPart, group: str) -> QuerySet[EvalResult]:
    return of.results.filter(_GROUPS[group])


def case_ids_in(of: EvalRun | RunPart, group: str) -> list[int]:
    return list(results_in(of, group).order_by("case").values_list("case", flat=True).distinct())


def readable_result(user: User, run: EvalRun, case: int, assistant: str) -> EvalResult:
    """With no assistant named, the result for `main`, or else for the first that has one."""
    # A primary key's lookup takes a number of any size, where a foreign key's overflows.
    rows = run.results.filter(case__in=EvalCase.objects.filter(pk=case))
    names = sorted(rows.values_list("assistant", flat=True), key=lambda name: (name != MAIN, name))
    wanted = [name for name in names if assistant in ("", name)]
    return one_readable(user, rows.filter(assistant__in=wanted[:1]))


def ranked_results(user: User, part: RunPart, group: str) -> QuerySet[EvalResult]:
    """Must-pass cases first, then the change's own, since most others are not its concern."""
    return (
        readable(user, results_in(part, group))
        .annotate(is_own=ExpressionWrapper(_own(part.run), BooleanField()))
        .order_by("-must_pass", "-is_own", "skill_a", "skill_b", "case")
    )


def reported_results(user: User, part: RunPart) -> QuerySet[EvalResult]:
    """Reported cases that the change fixes, or that concern its skills and are still wrong."""
    reports = readable(user, Report.objects.filter(dismissal="", is_service=False))
    telling = Q(movement="fixed") | (Q(movement="still_wrong") & _own(part.run))
    reported = part.results.filter(case__in=reports.values("case"))
    moved = reports.filter(case__in=list(reported.filter(telling).values_list("case", flat=True)))
    agreed = {each.case_id for each in moved.select_related("case") if not each.is_disputed}
    results = part.results.filter(telling, case__in=agreed)
    return readable(user, results).order_by("-movement", "case")


def left_to_accept(run: EvalRun, accepted: frozenset[int]) -> QuerySet[EvalResult]:
    """The breaks that a reviewer may accept, and that nobody has. A case's come together."""
    rows = results_in(run, "broken").filter(must_pass=False).exclude(case__in=accepted)
    return rows.order_by("case", "id")


def neighbours_losses(part: RunPart) -> list[tuple[Skill, int]]:
    """How many cases each skill that the change leaves alone had right, and loses. Most first."""
    moved = results_in(part, "broken").exclude(skill_a=F("skill_b"))
    lost = moved.exclude(skill_a__in=part.run.change.drafts.values("skill__name"))
    counts = dict(
        lost.values_list("skill_a").annotate(count=Count("id")).order_by("-count", "skill_a")
    )
    skills = Skill.objects.select_related("owner").in_bulk(list(counts), field_name="name")
    return [(skills[name], count) for name, count in counts.items() if name in skills]


def unreached_skills(part: RunPart) -> list[str]:
    """New skills that get no test message at all, which no total shows, since nothing breaks."""
    new = snapshot(part.arm_b_id).by_name.keys() - snapshot(part.arm_a_id).by_name.keys()
    if not new:
        return []
    wrong = part.results.filter(movement="still_wrong")
    missed = new.intersection(wrong.values_list("case__skills__name", flat=True))
    return sorted(missed.difference(part.results.values_list("skill_b", flat=True).distinct()))


def edited_skills(run: EvalRun) -> set[str]:
    return set(run.change.drafts.values_list("skill__name", flat=True))


def examples_edited(part: RunPart) -> list[str]:
    """The skills whose examples differ between the arms."""
    before, after = (
        {s.name: (s.definition.examples, s.definition.negative_examples) for s in arm.skills}
        for arm in map(snapshot, (part.arm_a_id, part.arm_b_id))
    )
    return sorted(name for name in before.keys() & after.keys() if before[name] != after[name])


def edits_reaching_nobody(run: EvalRun) -> list[str]:
    """The edited skills that no assistant has, before or after."""
    names = set(
        run.change.drafts.filter(definition__isnull=False).values_list("skill__name", flat=True)
    )
    for key in {key for arms in run.parts.values_list("arm_a", "arm_b") for key in arms}:
        names -= snapshot(key).by_name.keys()
    return sorted(names)


def _own(run: EvalRun) -> Q:
    edited = run.change.drafts.values("skill__name")
    return Q(skill_b__in=edited) | Q(case__in=EvalCase.objects.filter(skills__name__in=edited))
