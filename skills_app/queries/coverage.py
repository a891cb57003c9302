"""Which of an assistant's skills its test messages protect."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import lru_cache

from django.db.models import Count, F, Max, Q, Sum, TextField
from django.db.models.functions import Cast

from skills_app.analysis.ideas.protection import STATES, Protection, neediest_first
from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import NO_SKILL
from skills_app.models import AuditEvent, EvalCase, EvalResult, EvalRun, RunState, Tally
from skills_app.queries.cases import running_cases
from skills_app.queries.catalogue import live_edition, live_release
from skills_app.queries.runs_of_live import newest_run_of
from skills_app.queries.skills import Listing, find_skills
from skills_app.queries.studies import IDEAS

NAMES_ASSISTANTS = Q(stored__contains='"assistants":[')


def protection_of(catalogue: Catalogue) -> defaultdict[str, Protection]:
    """By the skill's name. `NO_SKILL` has the cases that expect none."""
    current = running_cases().alias(stored=Cast("case", TextField()))
    tallies = defaultdict[str, Counter[str]](Counter)

    def add(name: str | None, kind: str, generated: bool, count: int) -> None:
        tallies[name or NO_SKILL].update(
            cases=count, boundary=count * (kind == "boundary"), generated=count * generated
        )

    # Only a case that names its assistants has to be read.
    for_all = current.exclude(NAMES_ASSISTANTS).values_list("skills__name", "kind", "generated")
    for row in for_all.order_by().annotate(count=Count("id")):
        add(*row)
    for case, generated in current.filter(NAMES_ASSISTANTS).values_list("case", "generated"):
        for name in case.skills or (NO_SKILL,) if case.applies_to(catalogue) else ():
            add(name, case.kind, generated, 1)
    failing = _failing(catalogue.assistant)
    found = {name: Protection(**each, failing=failing[name]) for name, each in tallies.items()}
    return defaultdict(Protection, found)


def count_protected(catalogue: Catalogue, protection: defaultdict[str, Protection]) -> int:
    return sum(protection[name].state == "protected" for name in catalogue.by_name)


def least_protected_first(
    catalogue: Catalogue, protection: defaultdict[str, Protection]
) -> list[tuple[Listing, Protection]]:
    """The assistant's skills, and those that are not published yet."""
    own = (each for each in find_skills() if each.row.name in catalogue.by_name or not each.live)
    found = [(each, protection[each.row.name]) for each in own]
    return sorted(found, key=lambda pair: (STATES.index(pair[1].state), pair[1].cases))


def uses_of(assistant: str) -> dict[str, int]:
    """How many messages each skill has been sent."""
    tallies = Tally.objects.filter(assistant=assistant).exclude(skill=Tally.ALL)
    return dict(tallies.values_list("skill").order_by().annotate(Sum("turns")))


def short_skills(catalogue: Catalogue, protection: defaultdict[str, Protection]) -> list[str]:
    """Those with too few test messages, the most used and the most overlapping first."""
    _study, found = IDEAS.latest(catalogue.assistant)
    short = [name for name in catalogue.by_name if protection[name].lacks]
    return neediest_first(short, uses_of(catalogue.assistant), found.closest if found else {})


def wants_a_test_set() -> Catalogue | None:
    """The first assistant whose skills are mostly unprotected."""
    catalogues = live_edition().catalogues.values()
    cases = EvalCase.objects.aggregate(Count("id"), Max("id"))
    event = AuditEvent.objects.order_by("id").values_list("id", "created").last()
    runs = EvalRun.objects.filter(state=RunState.FINISHED).count()
    stamp = (*cases.values(), event, runs)
    return next((c for c in catalogues if _is_mostly_unprotected(c.assistant, stamp)), None)


@lru_cache(maxsize=32)
def _is_mostly_unprotected(assistant: str, _stamp: Hashable) -> bool:
    """Home asks at every visit. The answer holds until somebody acts or a comparison ends."""
    catalogue = live_edition().catalogue_for(assistant)
    return 2 * count_protected(catalogue, protection_of(catalogue)) < len(catalogue.skills)


def _failing(assistant: str) -> Counter[str]:
    seen = newest_run_of(live_release(), assistant)
    if seen is None:
        return Counter()
    wrong = EvalResult.objects.filter(
        run=seen.run, assistant=assistant, movement__in=seen.wrong, case__retired=False
    )
    # One that has only a detail wrong can still break, by going to another skill.
    astray = wrong.annotate(name=F("case__skills__name")).exclude(name=F(seen.chosen_in))
    return Counter(astray.values_list("name", flat=True))
