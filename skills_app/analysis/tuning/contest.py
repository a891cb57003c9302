"""Two ways of choosing a skill, on the same cases: how right, how costly and how slow each is."""

from collections.abc import Callable, Sequence
from contextlib import closing
from math import ceil
from statistics import median
from typing import Any, NamedTuple

from skills_app.analysis.evaluation.comparison import evaluate
from skills_app.analysis.evaluation.result import Arm, CaseResult, Summary
from skills_app.analysis.evaluation.summary import summarise
from skills_app.analysis.tuning.cases import Basis
from skills_app.analysis.tuning.timing import TimedRouter
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, RouterSettings, Style
from skills_app.core.decision import Usage
from skills_app.core.finding import Finding
from skills_app.core.record import Record
from skills_app.core.routing.reply_stores import TalliedReplies

_PRICED_TOKENS = 1_000_000


class Side(Record):
    """The router settings in which two sides may differ. With no model, the built-in router."""

    model: str = ""
    endpoint: str = ""
    style: Style = "tools"
    request_fields: dict[str, Any] = {}
    plain_descriptions: bool = False

    @classmethod
    def of(cls, settings: RouterSettings) -> "Side":
        return cls(**{name: getattr(settings, name) for name in cls.model_fields})

    @property
    def chooser(self) -> "Side":
        """Who chooses, whatever the wording."""
        return self.replace(plain_descriptions=False) if self.model else Side()

    def edits(self) -> dict[str, Any]:
        """The built-in router reads none of a model's settings, so it leaves them alone."""
        return dict(self) if self.model else {"model": "", "endpoint": ""}

    def applied_to(self, catalogue: Catalogue) -> Catalogue:
        return catalogue.replace(router=catalogue.router.replace(**self.edits()))


class Showing(Record):
    """What one side spent. Calls and tokens are for each message, as if nothing were reused."""

    side: Side
    calls: float = 0
    input_tokens: float = 0
    output_tokens: float = 0
    # What this contest itself asked and reused.
    usage: Usage = Usage()
    # Only of decisions that reused no reply, since the others say nothing of the model.
    timed: int = 0
    median_ms: float | None = None
    slow_ms: float | None = None
    unanswered: int = 0
    error: Finding | None = None

    @property
    def has_tokens(self) -> bool:
        """Some servers do not count them."""
        return bool(self.input_tokens or self.output_tokens or not self.side.model)

    def cost(self, input_price: float, output_price: float) -> float:
        """The price of one message, from the prices of a million tokens."""
        spent = self.input_tokens * input_price + self.output_tokens * output_price
        return spent / _PRICED_TOKENS


class Contest(Record):
    basis: Basis
    showings: tuple[Showing, Showing]
    cases: int
    # Of the cases that both sides answered.
    summary: Summary
    concurrency: int

    def holds_for(self, now: Basis) -> bool:
        """Taking a side into the change leaves the result standing."""
        router = now.router.replace(**dict(Side.of(self.basis.router)))
        return now.replace(router=router) == self.basis


class Entrant(NamedTuple):
    router: TimedRouter
    replies: TalliedReplies


def differ(a: Side, b: Side, catalogue: Catalogue) -> bool:
    """Whether the two would do anything differently. Only a model reads the plainer wording."""
    has_plain = any(skill.definition.plain_description for skill in catalogue.skills)
    return a.chooser != b.chooser or bool(a.model and has_plain and a != b)


def usual_sides(catalogue: Catalogue, choosers: Sequence[Side]) -> tuple[Side, Side]:
    """The catalogue as it is, against its other wording if that differs, or else another model."""
    own = Side.of(catalogue.router)
    if choosers and own.chooser not in choosers:
        own = choosers[0]
    rivals = [own.replace(plain_descriptions=not own.plain_descriptions)]
    rivals += sorted(choosers, key=lambda side: not side.model)
    return own, next((side for side in rivals if differ(own, side, catalogue)), own)


def hold_contest(
    basis: Basis,
    entrants: Sequence[Entrant],
    cases: Sequence[Case],
    progress: Callable[[int, int], None],
    concurrency: int = 1,
) -> Contest:
    """Runs the cases under each side in turn, so that neither slows its rival down."""
    sides: list[dict[int, Arm]] = []
    for entrant in entrants:
        sides.append({})
        with closing(evaluate(entrant.router, cases, concurrency)) as arms:
            for index, arm in arms:
                sides[-1][index] = arm
                progress(sum(map(len, sides)), 2 * len(cases))
    a, b = sides
    results = (CaseResult(case=case, a=a[at], b=b[at]) for at, case in enumerate(cases))
    return Contest(
        basis=basis,
        showings=(_showing(entrants[0], a), _showing(entrants[1], b)),
        cases=len(cases),
        summary=summarise(each for each in results if each.movement != "error"),
        concurrency=concurrency,
    )


def _showing(entrant: Entrant, arms: dict[int, Arm]) -> Showing:
    decisions = [arm.decision for arm in arms.values()]
    errors = [each.error for each in decisions if each.error]
    usage = sum((each.usage for each in decisions), Usage())
    replied = sum(bool(each.usage.model_calls or each.usage.reused) for each in decisions)
    calls = (usage.model_calls + usage.reused) / (replied or 1)
    tally = entrant.replies.total
    times = sorted(
        each.duration_ms or 0 for each in decisions if not each.error and not each.usage.reused
    )
    return Showing(
        side=Side.of(entrant.router.catalogue.router),
        calls=calls,
        input_tokens=calls * tally.input_tokens / (tally.model_calls or 1),
        output_tokens=calls * tally.output_tokens / (tally.model_calls or 1),
        usage=usage,
        timed=len(times),
        median_ms=median(times) if times else None,
        slow_ms=times[ceil(0.95 * len(times)) - 1] if times else None,
        unanswered=len(errors),
        error=errors[0] if errors else None,
    )
