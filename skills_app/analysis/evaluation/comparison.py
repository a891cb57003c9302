"""Running cases through one router, or through two."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from operator import attrgetter
from typing import NamedTuple, TypeVar

from skills_app.analysis.evaluation.edit import Edit
from skills_app.analysis.evaluation.probes import judge_probe
from skills_app.analysis.evaluation.result import Arm, CaseResult, part_lost
from skills_app.analysis.evaluation.scoring import can_judge, ends_in_a_result, example_gists, score
from skills_app.analysis.evaluation.ties import is_near_tie
from skills_app.core.case import Case
from skills_app.core.decision import Decision, Usage
from skills_app.core.drift import with_names
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import digest
from skills_app.core.routing.protocols import Request
from skills_app.core.routing.router import Router
from skills_app.core.routing.shortlist import Ranking
from skills_app.core.source_names import renames_between
from skills_app.core.text import gist

T = TypeVar("T")

# Cases are ranked this many at a time, so that results arrive steadily and memory stays flat.
_BATCH = 32
# After this many failures of the server in a row, the remaining cases fail without waiting on it.
_GIVE_UP_AFTER = 20
_FLIP_SAMPLES = (1, 2)


class Cost(NamedTuple):
    """The model calls that a comparison needs. A faulty answer adds one, and a flip four."""

    new: int
    reused: int


def evaluate(
    router: Router, cases: Sequence[Case], concurrency: int = 1
) -> Generator[tuple[int, Arm], None, None]:
    """Each case's index and result, in the order that they finish."""
    asker = _Asker()

    def run(case: Case, rankings: Sequence[Ranking | Finding]) -> Arm:
        return asker.ask(router, case, rankings[0])

    return _run_all(run, [router], cases, concurrency)


def compare(
    a: Router,
    b: Router,
    cases: Iterable[Case],
    concurrency: int = 1,
    *,
    lost: frozenset[str] = frozenset(),
) -> Generator[tuple[int, CaseResult], None, None]:
    """As `evaluate`. Closing the generator stops the work.

    `lost` is what `lost_skills` found for all the cases, of which these may be only some.
    """
    renames = renames_between(a.catalogue.by_name, b.catalogue.by_name)
    askers, examples = (_Asker(renames), _Asker()), example_gists(a.catalogue, b.catalogue)
    edit = Edit(a.catalogue, b.catalogue)

    def run(case: Case, rankings: Sequence[Ranking | Finding]) -> CaseResult:
        arms = list(zip(askers, (a, b), rankings, strict=True))
        tries = [[asker.ask(router, case, ranking)] for asker, router, ranking in arms]
        first_a, first_b = (each[0] for each in tries)
        unjudged = not (can_judge(a, case) and can_judge(b, case))
        has_flipped = part_lost(first_a, first_b) or part_lost(first_b, first_a)
        if has_flipped and not (first_a.failed or first_b.failed or unjudged):
            for each, (asker, router, ranking) in zip(tries, arms, strict=True):
                if router.chat:
                    each += [asker.ask(router, case, ranking, sample) for sample in _FLIP_SAMPLES]
        live, draft = map(_majority, tries)
        result = CaseResult(
            case=case,
            a=live,
            b=draft,
            unstable=any(len({_parts(t) for t in each if not t.failed}) > 1 for each in tries),
            near_tie=not unjudged and is_near_tie(edit, live, draft, tries),
            live_is_down=edit.replaces_a_model and live.failed,
            usage=sum((arm.decision.usage for each in tries for arm in each), Usage()),
        )
        if case.probe:
            return judge_probe(result, edit, b)
        return result.replace(
            repeats_example=gist(case.message) in examples and not ends_in_a_result(case),
            unjudged=unjudged,
            description_lost=not lost.isdisjoint(case.skills)
            and not _has_another(case, draft, lost),
        )

    return _run_all(run, [a, b], cases, concurrency, a if edit.replaces_a_model else None)


def count_calls(arms: Iterable[tuple[Router, Callable[[Request], bool], Sequence[Case]]]) -> Cost:
    """New and reused model calls. An arm is a router, a test for a stored reply, and its cases."""
    new, total = set(), 0
    for router, has_reply, cases in arms:
        for case, [ranking] in _ranked([router], cases):
            if isinstance(ranking, Ranking) and ranking.shortlist:
                total += 1
                request = router.request(case.conversation, ranking)
                if not has_reply(request):
                    new.add(digest([router.catalogue.router.endpoint, request]))
    return Cost(new=len(new), reused=total - len(new))


class _Asker:
    def __init__(self, renames: Mapping[str, str] = {}) -> None:
        """Cases expect a skill by the name that `renames` gives it."""
        self._renames = renames
        self._failures: list[Finding] = []

    def ask(self, router: Router, case: Case, ranking: Ranking | Finding, sample: int = 0) -> Arm:
        if len(failures := self._failures) >= _GIVE_UP_AFTER:
            ranking = failures[-1]
        if isinstance(ranking, Finding):
            return score(case, Decision(outcome="error", router=router.name, error=ranking))
        decision = router.decide(case.conversation, ranking, sample)
        if decision.error and decision.error.code.startswith("server_"):
            self._failures.append(decision.error)
        elif decision.usage.model_calls:
            self._failures = []
        return score(case, with_names(decision, self._renames) if self._renames else decision)


def _has_another(case: Case, arm: Arm, lost: frozenset[str]) -> bool:
    """Whether any of several skills will do, and it went to one whose description is sound."""
    return arm.passed and lost.isdisjoint(call.skill for call in arm.decision.calls)


def _parts(arm: Arm) -> tuple[bool, bool, frozenset[str]]:
    return arm.skill_right, arm.passed, frozenset(arm.wrong_details)


def _majority(tries: list[Arm]) -> Arm:
    """Each part goes by its own majority. An error is never a score, so one stands for them all."""
    if errors := [arm for arm in tries if arm.failed]:
        return errors[0]
    for part in (attrgetter("skill_right"), attrgetter("passed")):
        is_right = 2 * sum(map(part, tries)) >= len(tries)
        tries = [arm for arm in tries if part(arm) == is_right]
    votes = Counter(name for arm in tries for name in arm.wrong_details)
    wrong = {name for name, count in votes.items() if 2 * count > len(tries)}
    nearest = min(tries, key=lambda arm: len(wrong.symmetric_difference(arm.wrong_details)))
    if wrong == set(nearest.wrong_details):
        return nearest
    return nearest.replace(wrong_details=tuple(sorted(wrong)), details_right=not wrong)


def _ranked(
    routers: Sequence[Router], cases: Iterable[Case], may_fail: Router | None = None
) -> Iterator[tuple[Case, list[Ranking | Finding]]]:
    """An embedder's failure ends the run, except that of `may_fail`, which stands as a finding."""
    waiting, failure = iter(cases), None

    def rank(router: Router, batch: list[Case]) -> Sequence[Ranking | Finding]:
        nonlocal failure
        try:
            if not (failure and router is may_fail):
                return router.rank([case.conversation for case in batch])
        except ProviderError as error:
            if router is not may_fail:
                raise
            failure = error.finding
        return [failure] * len(batch)

    while batch := list(islice(waiting, _BATCH)):
        rankings = [rank(router, batch) for router in routers]
        yield from ((case, list(each)) for case, *each in zip(batch, *rankings, strict=True))


def _run_all(
    run: Callable[[Case, Sequence[Ranking | Finding]], T],
    routers: Sequence[Router],
    cases: Iterable[Case],
    concurrency: int,
    may_fail: Router | None = None,
) -> Generator[tuple[int, T], None, None]:
    waiting = enumerate(_ranked(routers, cases, may_fail))
    if not any(router.chat for router in routers):
        yield from ((index, run(*work)) for index, work in waiting)
        return
    pool = ThreadPoolExecutor(concurrency)
    under_way: dict[Future[T], int] = {}
    try:
        while True:
            for index, work in islice(waiting, 4 * concurrency - len(under_way)):
                under_way[pool.submit(run, *work)] = index
            if not under_way:
                return
            for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                yield under_way.pop(future), future.result()
    finally:
        pool.shutdown(cancel_futures=True)
