"""Settings chosen on one part of the cases, and then tried for real on the part kept aside."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import count
from typing import Protocol, TypeVar

from skills_app.analysis.evaluation.comparison import compare, evaluate
from skills_app.analysis.evaluation.result import Rate, Summary
from skills_app.analysis.evaluation.summary import summarise
from skills_app.analysis.kept_aside import SEED, split_cases
from skills_app.analysis.tuning.cases import Basis, PartSizes, telling
from skills_app.analysis.tuning.sizes import SIZES, Reach, best_size, reaches, size_needed
from skills_app.analysis.tuning.thresholds import (
    Band,
    Sighting,
    bands,
    best_confidence,
    best_min_score,
    is_negative,
)
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import Record
from skills_app.core.routing.router import Router

T = TypeVar("T")

TUNED = ("min_score", "min_confidence", "strong_score", "top_k")
_BATCH = 128
# With more than this share unanswered, the rest may not stand for the whole.
_MOST_UNANSWERED = 0.1


class OpenRouters(Protocol):
    def __call__(self, *catalogues: Catalogue) -> list[Router]: ...


class SettingsSuggestion(Record):
    basis: Basis
    settings: RouterSettings
    # From the part that chose the settings.
    chosen_on: int
    negatives: int
    scores: tuple[Band, ...]
    # Empty unless a model said how sure it was.
    confidences: tuple[Band, ...]
    reaches: tuple[Reach, ...]
    # From the part kept aside: with the settings as they were, and as suggested.
    summary: Summary
    served: tuple[Rate, Rate]
    declined: tuple[Rate, Rate]
    # Cases that are in no figure.
    repeats_example: int
    unanswered: int

    @property
    def edits(self) -> dict[str, float]:
        was, wanted = dict(self.basis.router), dict(self.settings)
        return {name: wanted[name] for name in TUNED if wanted[name] != was[name]}

    def holds_for(self, now: Basis) -> bool:
        return now in (self.basis, self.basis.replace(router=self.settings))


def is_tunable(catalogue: Catalogue) -> bool:
    """An assistant that takes the tool list has no shortlist and no thresholds."""
    return catalogue.way == "route"


def suggest(
    catalogue: Catalogue,
    cases: Sequence[Case],
    open_routers: OpenRouters,
    progress: Callable[[int, int], None],
    concurrency: int = 1,
    generated: Iterable[str] = (),
    seed: str = SEED,
) -> SettingsSuggestion:
    if not is_tunable(catalogue):
        raise ProviderError(Finding.of("tuning_no_settings"))
    parts = split_cases(telling(catalogue, cases), catalogue, generated, seed)
    now, steps = catalogue.router, count(1)
    if not PartSizes(*map(len, parts)).is_enough or not catalogue.skills:
        raise ProviderError(Finding.of("tuning_too_few"))
    expecting = [case for case in parts.choosing if case.skills]
    total = len(expecting) + len(parts.choosing) + len(parts.kept_aside)

    def finish(work: Generator[tuple[int, T], None, None]) -> dict[int, T]:
        finished = {}
        with closing(work):
            for index, result in work:
                finished[index] = result
                progress(next(steps), total)
        return finished

    def with_settings(settings: RouterSettings) -> Catalogue:
        return catalogue.replace(router=settings)

    widest = now.top_k and max(now.top_k, *SIZES)
    [ranker] = open_routers(with_settings(now.replace(top_k=widest, model="")))
    needed = finish(_sizes_needed(ranker, expecting))
    found = reaches(list(needed.values()), now.top_k, len(catalogue.skills))
    wanted = now.replace(top_k=best_size(found, now.top_k))

    lifted = {"min_confidence" if now.model else "min_score": 0.0}
    [unbounded] = open_routers(with_settings(wanted.replace(**lifted)))
    arms = finish(evaluate(unbounded, parts.choosing, concurrency))
    _require_answers([arm.decision.error for arm in arms.values()])
    seen = [Sighting.of(parts.choosing[at], a) for at, a in arms.items() if not a.decision.error]
    sure = [(each.confidence, each.passed) for each in seen if each.confidence is not None]
    if not now.model:
        wanted = wanted.replace(min_score=best_min_score(seen, now.min_score))
    elif sure:
        least, strong = best_confidence(seen, now)
        wanted = wanted.replace(min_confidence=least, strong_score=strong)

    before, after = open_routers(catalogue, with_settings(wanted))
    tried = finish(compare(before, after, parts.kept_aside, concurrency)).values()
    _require_answers([each.a.decision.error or each.b.decision.error for each in tried])
    results = [each for each in tried if each.movement != "error"]

    def passed(among: Callable[[Case], bool]) -> tuple[Rate, Rate]:
        some = [each for each in results if among(each.case)]
        return (
            Rate(count=sum(each.a.passed for each in some), of=len(some)),
            Rate(count=sum(each.b.passed for each in some), of=len(some)),
        )

    return SettingsSuggestion(
        basis=Basis.of(catalogue, cases),
        settings=wanted,
        chosen_on=len(seen),
        negatives=sum(is_negative(each.case) for each in seen),
        scores=bands((each.score, each.passed) for each in seen),
        confidences=bands(sure) if sure else (),
        reaches=tuple(found),
        summary=summarise(results),
        served=passed(lambda case: bool(case.skills)),
        declined=passed(is_negative),
        repeats_example=len(cases) - len(arms) - len(tried),
        unanswered=len(arms) - len(seen) + len(tried) - len(results),
    )


def _sizes_needed(
    router: Router, cases: Sequence[Case]
) -> Generator[tuple[int, int | None], None, None]:
    for start in range(0, len(cases), _BATCH):
        batch = cases[start : start + _BATCH]
        rankings = router.rank([case.conversation for case in batch])
        yield from enumerate(map(size_needed, batch, rankings), start)


def _require_answers(outcomes: Sequence[Finding | None]) -> None:
    errors = [error for error in outcomes if error]
    if len(errors) > _MOST_UNANSWERED * len(outcomes):
        raise ProviderError(errors[0])
