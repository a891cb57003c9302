"""Trying one skill's wording against the whole catalogue, with the router that would run it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from skills_app.analysis.evaluation.comparison import compare, evaluate
from skills_app.analysis.evaluation.result import Arm, CaseResult
from skills_app.analysis.evaluation.summary import destination
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.decision import Decision
from skills_app.core.finding import ProviderError
from skills_app.core.routing.protocols import Embedder
from skills_app.core.routing.router import Router
from skills_app.core.routing.shortlist import Ranking
from skills_app.core.skill import NO_SKILL, Wording

_BATCH = 128


class Bench(NamedTuple):
    """A skill in its catalogue, and the means to route."""

    catalogue: Catalogue
    name: str
    router_for: Callable[[Catalogue], Router]
    embedder: Embedder | None
    concurrency: int = 1
    # Called often. It raises to stop the work.
    tick: Callable[[], None] = lambda: None

    @property
    def wording(self) -> Wording:
        return self.catalogue.by_name[self.name].definition.wording


class Mistake(NamedTuple):
    case: Case
    # Lost: the skill's own, and it went to the rival. Otherwise the skill took it from the rival.
    is_lost: bool
    rival: str


def reworded(catalogue: Catalogue, name: str, wording: Wording) -> Catalogue:
    skills = (
        skill.replace(definition=skill.definition.replace(wording=wording))
        if skill.name == name
        else skill
        for skill in catalogue.skills
    )
    return catalogue.replace(skills=tuple(skills))


class Trial:
    """Tries wordings on some cases. Only those that a wording can reach go to a chat model."""

    def __init__(self, bench: Bench, cases: Sequence[Case]) -> None:
        self.bench, self.cases = bench, cases
        self.router = bench.router_for(bench.catalogue)

    @cached_property
    def rankings(self) -> list[Ranking]:
        return self._rank(self.router)

    def mistakes(self) -> list[Mistake]:
        name = self.bench.name
        near = [
            case
            for case, ranking in zip(self.cases, self.rankings, strict=True)
            if name in case.skills or name in self._in_play(ranking)
        ]
        found = []
        for case, arm in zip(near, self.as_worded(near), strict=True):
            is_called = any(call.skill == name for call in arm.decision.calls)
            if arm.passed or is_called == (name in case.skills):
                continue
            rival = next(iter(case.skills), NO_SKILL) if is_called else destination(arm.decision)
            found.append(Mistake(case, not is_called, rival))
        return found

    def as_worded(self, cases: Sequence[Case]) -> list[Arm]:
        arms = {}
        with closing(evaluate(self.router, cases, self.bench.concurrency)) as finishing:
            for at, arm in finishing:
                self._check(arm.decision)
                arms[at] = arm
        return [arms[at] for at in sorted(arms)]

    def with_wording(self, wording: Wording) -> list[CaseResult]:
        """The skill's own cases, and every other one that could go somewhere else."""
        bench = self.bench
        other = bench.router_for(reworded(bench.catalogue, bench.name, wording))
        reached = [
            case
            for case, old, new in zip(self.cases, self.rankings, self._rank(other), strict=True)
            if bench.name in {*case.skills, *self._in_play(old)}
            or self._in_play(old) != self._in_play(new)
        ]
        results = {}
        with closing(compare(self.router, other, reached, bench.concurrency)) as finishing:
            for at, result in finishing:
                self._check(result.a.decision, result.b.decision)
                results[at] = result
        return [results[at] for at in sorted(results)]

    def _in_play(self, ranking: Ranking) -> set[str]:
        """The skills that could be chosen."""
        if self.router.chat:
            return {each.name for each in ranking.shortlist}
        least = self.bench.catalogue.router.min_score
        return {each.name for each in ranking.shortlist[:1] if (each.score or 0) >= least}

    def _rank(self, router: Router) -> list[Ranking]:
        rankings = []
        for batch in _batches(self.cases):
            self.bench.tick()
            rankings += router.rank([case.conversation for case in batch])
        return rankings

    def _check(self, *decisions: Decision) -> None:
        """An error is never a score, so there is nothing to report after one."""
        self.bench.tick()
        for decision in decisions:
            if decision.error:
                raise ProviderError(decision.error)


def count(results: Iterable[CaseResult], movement: str) -> int:
    return sum(result.movement == movement for result in results)


def _batches(cases: Sequence[Case]) -> Iterator[Sequence[Case]]:
    return (cases[start : start + _BATCH] for start in range(0, len(cases), _BATCH))
