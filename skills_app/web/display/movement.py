"""Why one test message counts as broken, fixed or a near tie, in plain words."""

from collections.abc import Set

from django.utils.translation import gettext as _

from skills_app.analysis.evaluation.result import Arm, CaseResult
from skills_app.web.context import Labels
from skills_app.web.display.values import show_value


def why_moved(result: CaseResult, labels: Labels, edited: Set[str]) -> str:
    """Empty if it is none of those. `edited` names the skills that the change edits."""
    words = {
        "expected": labels.expected(result.case),
        "before": labels.chosen(result.a.decision),
        "after": labels.chosen(result.b.decision),
    }
    match result.by:
        case "description" if edited.isdisjoint(result.case.skills):
            said = _(
                "An edited description now fits it about as well as that of “%(expected)s”, so a "
                "model could be misled."
            )
            return said % words
        case "probe":
            return (
                _("“%(after)s” takes it from “%(expected)s”, which has no test messages.") % words
            )
        case "description":
            return _("The description of “%(expected)s” no longer matches it.") % words
        case "details":
            return _details(result)
        case "skill" if result.live_is_down:
            return _("It should go to “%(expected)s”, but goes to “%(after)s”.") % words
        case _ if result.by or result.near_tie:
            return _("It went to “%(before)s”, and now goes to “%(after)s”.") % words
    return ""


def _details(result: CaseResult) -> str:
    a, b = result.a, result.b
    if result.movement == "fixed":
        names = [name for name in a.wrong_details if name not in b.wrong_details]
        said, guess = _("Details now right: %s."), _("It no longer guesses a detail.")
    else:
        names = [name for name in b.wrong_details if name not in a.wrong_details]
        said, guess = _("Right skill, but %s."), _("Right skill, but it now guesses a detail.")
    expected = result.case.params or {}
    before = expected if result.live_is_down else _given(a)
    moves = (f"{name}: {_shown(before, name)} → {_shown(_given(b), name)}" for name in names)
    return said % "; ".join(moves) if names else guess


def _given(arm: Arm) -> dict[str, object]:
    return {name: value for call in arm.decision.calls for name, value in call.arguments.items()}


def _shown(details: dict[str, object], name: str) -> str:
    return (show_value(details[name]) or _("(empty)")) if name in details else _("(not given)")
