"""A change's comparisons with live, and their results."""

from django.db.models import BooleanField, Count, ExpressionWrapper, Q, QuerySet

from skills_app.core.finding import Finding
from skills_app.models import Change, EvalCase, EvalResult, EvalRun, Report, Skill, User
from skills_app.queries.access import one_readable, readable
from skills_app.queries.catalogue import snapshot
from skills_app.queries.proposal import Proposal

# The results behind each count of a summary.
_GROUPS = {
    "errors": Q(movement="error"),
    "broken": Q(movement="broken"),
    "fixed": Q(movement="fixed", repeats_example=False),
    "details": Q(details_worse=True),
    "wrong": Q(movement="still_wrong", repeats_example=False),
    "unstable": Q(unstable=True),
    "examples": Q(repeats_example=True),
    "all": Q(),
}


def runs_of(change: Change) -> QuerySet[EvalRun]:
    """Newest first, for a list. A summary is large, and is read only if it is asked for."""
    return change.runs.defer("summary")


def why_stale(run: EvalRun, proposal: Proposal) -> list[Finding]:
    """Why the run is no longer evidence for its change. A closed change needs none."""
    return proposal.fingerprint.moved_since(run.fingerprint) if proposal.change.is_open else []


def find_results(run: EvalRun, **columns: str | bool) -> QuerySet[EvalResult]:
    """Those with these values. An empty value leaves its column open."""
    return run.results.filter(**{name: value for name, value in columns.items() if value})


def results_in(run: EvalRun, group: str) -> QuerySet[EvalResult]:
    return run.results.filter(_GROUPS[group])


def case_ids_in(run: EvalRun, group: str) -> list[int]:
    return list(results_in(run, group).order_by("case").values_list("case", flat=True))


def readable_result(user: User, run: EvalRun, case: int) -> EvalResult:
    # A primary key's lookup takes a number of any size, where a foreign key's overflows.
    return one_readable(user, run.results.filter(case__in=EvalCase.objects.filter(pk=case)))


def ranked_results(user: User, run: EvalRun, group: str) -> QuerySet[EvalResult]:
    """Must-pass cases first, then the change's own, since most others are not its concern."""
    return (
        readable(user, results_in(run, group))
        .annotate(is_own=ExpressionWrapper(_own(run), BooleanField()))
        .order_by("-must_pass", "-is_own", "skill_a", "skill_b", "case")
    )


def reported_results(user: User, run: EvalRun) -> QuerySet[EvalResult]:
    """Reported cases that the change fixes, or that concern its skills and are still wrong."""
    reports = readable(user, Report.objects.filter(dismissal=""))
    telling = Q(movement="fixed") | (Q(movement="still_wrong") & _own(run))
    results = run.results.filter(telling, case__in=reports.values("case"))
    return readable(user, results).order_by("-movement", "case")


def left_to_accept(run: EvalRun, accepted: frozenset[int]) -> QuerySet[EvalResult]:
    """The broken cases that a reviewer may accept, and that nobody has."""
    return results_in(run, "broken").filter(must_pass=False).exclude(case__in=accepted)


def neighbours_losses(run: EvalRun) -> list[tuple[Skill, int]]:
    """How many cases each skill that the change leaves alone had right, and loses. Most first."""
    lost = results_in(run, "broken").exclude(skill_a__in=run.change.drafts.values("skill__name"))
    counts = dict(
        lost.values_list("skill_a").annotate(count=Count("id")).order_by("-count", "skill_a")
    )
    skills = Skill.objects.select_related("owner").in_bulk(list(counts), field_name="name")
    return [(skills[name], count) for name, count in counts.items() if name in skills]


def unreached_skills(run: EvalRun) -> list[str]:
    """New skills that get no test message at all, which no total shows, since nothing breaks."""
    part = run.parts.all()[0]
    new = snapshot(part.arm_b_id).by_name.keys() - snapshot(part.arm_a_id).by_name.keys()
    if not new:
        return []
    wrong = run.results.filter(movement="still_wrong")
    missed = new.intersection(wrong.values_list("case__skills__name", flat=True))
    return sorted(missed.difference(run.results.values_list("skill_b", flat=True).distinct()))


def _own(run: EvalRun) -> Q:
    edited = run.change.drafts.values("skill__name")
    return Q(skill_b__in=edited) | Q(case__in=EvalCase.objects.filter(skills__name__in=edited))
