"""Running cases through one router, or through two."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import NamedTuple, TypeVar

from skills_app.analysis.evaluation.result import Arm, CaseResult
from skills_app.analysis.evaluation.scoring import example_gists, score
from skills_app.core.case import Case
from skills_app.core.decision import Decision, Usage
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import digest
from skills_app.core.routing.protocols import Request
from skills_app.core.routing.router import Router
from skills_app.core.routing.shortlist import Ranking
from skills_app.core.text import gist

T = TypeVar("T")

# Cases are ranked this many at a time, so that results arrive steadily and memory stays flat.
_BATCH = 64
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
    a: Router, b: Router, cases: Iterable[Case], concurrency: int = 1, *, new_server: bool = False
) -> Generator[tuple[int, CaseResult], None, None]:
    """As `evaluate`. Closing the generator stops the work.

    `new_server` says that B replaces a server of A's. That one may have gone for good, so its
    silence must not stop B from being tested.
    """
    askers, examples = (_Asker(), _Asker()), example_gists(a.catalogue, b.catalogue)

    def run(case: Case, rankings: Sequence[Ranking | Finding]) -> CaseResult:
        arms = list(zip(askers, (a, b), rankings, strict=True))
        tries = [[asker.ask(router, case, ranking)] for asker, router, ranking in arms]
        first_a, first_b = (each[0] for each in tries)
        if first_a.passed != first_b.passed and not (first_a.failed or first_b.failed):
            for each, (asker, router, ranking) in zip(tries, arms, strict=True):
                if router.chat:
                    each += [asker.ask(router, case, ranking, sample) for sample in _FLIP_SAMPLES]
        live = _majority(tries[0])
        return CaseResult(
            case=case,
            a=live,
            b=_majority(tries[1]),
            unstable=any(len({t.passed for t in each if not t.failed}) > 1 for each in tries),
            repeats_example=gist(case.message) in examples,
            live_is_down=new_server and live.failed,
            usage=sum((arm.decision.usage for each in tries for arm in each), Usage()),
        )

    return _run_all(run, [a, b], cases, concurrency, a if new_server else None)


def count_calls(
    arms: Iterable[tuple[Router, Callable[[Request], bool]]], cases: Sequence[Case]
) -> Cost:
    """Counts new and reused model calls. An arm is a router, and a test for a stored reply."""
    new, total = set(), 0
    for router, has_reply in arms:
        for case, [ranking] in _ranked([router], cases):
            if isinstance(ranking, Ranking) and ranking.shortlist:
                total += 1
                request = router.request(case.conversation, ranking)
                if not has_reply(request):
                    new.add(digest([router.catalogue.router.endpoint, request]))
    return Cost(new=len(new), reused=total - len(new))


class _Asker:
    def __init__(self) -> None:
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
        return score(case, decision)


def _majority(tries: list[Arm]) -> Arm:
    """An error is never a score, so one among the tries stands for them all."""
    passed = 2 * sum(arm.passed for arm in tries) > len(tries)
    errors = [arm for arm in tries if arm.failed]
    return errors[0] if errors else next(arm for arm in tries if arm.passed == passed)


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
