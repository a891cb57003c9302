"""Choosing a wording on one part of the cases, and reporting it on the part kept aside."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from skills_app.analysis.evaluation.result import CaseResult, Movement
from skills_app.analysis.evaluation.summary import SIGNIFICANT, destination, mcnemar
from skills_app.analysis.reading import reading_digest
from skills_app.analysis.suggestions.edits import edits_by_rule
from skills_app.analysis.suggestions.phrases import Phrases
from skills_app.analysis.suggestions.quoting import Quoting
from skills_app.analysis.suggestions.rewrites import wordings_by_model
from skills_app.analysis.suggestions.screen import promising_wordings
from skills_app.analysis.suggestions.tryout import Bench, Trial, count
from skills_app.core.case import Case
from skills_app.core.record import Record
from skills_app.core.skill import Definition, Wording

Verdict = Literal["better", "worse", "too_few", "unchanged", "untested"]


class MovedCase(Record):
    case: Case
    movement: Movement
    source: str
    target: str


class Tally(Record):
    cases: int = 0
    fixed: int = 0
    broken: int = 0


class Outcome(Record):
    """What a wording does to one part of the cases."""

    own: Tally = Tally()
    # Of the skill's own cases, those that were right before.
    own_right: int = 0
    others: Tally = Tally()
    # Broken ones first.
    moves: tuple[MovedCase, ...] = ()

    @property
    def own_right_after(self) -> int:
        return self.own_right + self.own.fixed - self.own.broken

    @property
    def fixed(self) -> int:
        return self.own.fixed + self.others.fixed

    @property
    def broken(self) -> int:
        return self.own.broken + self.others.broken

    @property
    def verdict(self) -> Verdict:
        if not self.moves:
            return "unchanged" if self.own.cases else "untested"
        if mcnemar(self.fixed, self.broken) >= SIGNIFICANT:
            return "too_few"
        return "better" if self.fixed > self.broken else "worse"


class WordingSuggestion(Record):
    # What it was made for: the skill as it stood, and the digest of its catalogue.
    base: Definition
    catalogue: str
    # The chat model that wrote and tried it. Empty: rules and the built-in router.
    model: str = ""
    own_cases: int = 0
    mistakes: int = 0
    # The skills on the other side of those mistakes, most first.
    rivals: tuple[str, ...] = ()
    # None when nothing that was tried helped.
    wording: Wording | None = None
    chosen_on: Outcome = Outcome()
    kept_aside: Outcome = Outcome()

    @property
    def definition(self) -> Definition:
        return self.base.replace(wording=self.wording or self.base.wording)


def choose_wording(bench: Bench, choosing: Sequence[Case]) -> WordingSuggestion:
    """The wording that gains most on the choosing cases, which are all that it is given."""
    trial, catalogue = Trial(bench, choosing), bench.catalogue
    mistakes = trial.mistakes()
    rivals = Counter(each.rival for each in mistakes if each.rival in catalogue.by_name)
    suggestion = WordingSuggestion(
        base=catalogue.by_name[bench.name].definition,
        catalogue=reading_digest(catalogue),
        model=catalogue.router.model,
        own_cases=sum(bench.name in case.skills for case in choosing),
        mistakes=len(mistakes),
        rivals=tuple(name for name, _ in rivals.most_common()),
    )
    if not mistakes:
        return suggestion
    quoting = Quoting(catalogue, choosing)
    if trial.router.chat:
        wordings = wordings_by_model(trial, mistakes, quoting)
    else:
        edits = edits_by_rule(trial, mistakes, Phrases(quoting))
        # Fullest first, since of two that fix as many it leaves the wider margins.
        wordings = promising_wordings(trial, edits)[::-1]
    best = (0, 0)
    for wording in wordings:
        outcome = _outcome(trial, trial.with_wording(wording))
        is_blocked = any(m.case.must_pass and m.movement == "broken" for m in outcome.moves)
        if not is_blocked and (gain := (outcome.fixed - outcome.broken, -outcome.broken)) > best:
            best, suggestion = gain, suggestion.replace(wording=wording, chosen_on=outcome)
    return suggestion


def report_on(
    bench: Bench, suggestion: WordingSuggestion, kept_aside: Sequence[Case]
) -> WordingSuggestion:
    """Adds the result on the kept-aside cases. The wording stays, or they would have chosen it."""
    if suggestion.wording is None:
        return suggestion
    trial = Trial(bench, kept_aside)
    return suggestion.replace(kept_aside=_outcome(trial, trial.with_wording(suggestion.wording)))


def _outcome(trial: Trial, results: Sequence[CaseResult]) -> Outcome:
    own = [each for each in results if trial.bench.name in each.case.skills]
    others = [each for each in results if trial.bench.name not in each.case.skills]

    def tally(part: list[CaseResult], cases: int) -> Tally:
        return Tally(cases=cases, fixed=count(part, "fixed"), broken=count(part, "broken"))

    return Outcome(
        own=tally(own, len(own)),
        own_right=sum(each.a.passed for each in own),
        others=tally(others, len(trial.cases) - len(own)),
        moves=tuple(
            MovedCase(
                case=each.case,
                movement=each.movement,
                source=destination(each.a.decision),
                target=destination(each.b.decision),
            )
            for movement in ("broken", "fixed")
            for each in results
            if each.movement == movement
        ),
    )
