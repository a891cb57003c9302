"""Suggested router settings in words and charts."""

from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.tuning.settings import SettingsSuggestion
from skills_app.analysis.tuning.thresholds import NEGATIVES_TO_LOWER
from skills_app.web.display.comparison import headline
from skills_app.web.display.score_chart import ScoreChart, draw_scores
from skills_app.web.forms.router import RouterForm


class Setting(NamedTuple):
    label: str
    meaning: str
    was: str
    suggested: str


class Measure(NamedTuple):
    label: str
    meaning: str
    before: Rate
    after: Rate


def describe_suggestion(found: SettingsSuggestion) -> dict[str, Any]:
    summary = found.summary
    return {
        "found": found,
        "headline": headline(summary),
        "judgement": _judgement(found),
        "does_worse": summary.broken > summary.fixed,
        "hides_more": summary.b.shortlisted.count < summary.a.shortlisted.count,
        "settings": _settings(found),
        "measures": [each for each in _measures(found) if each.after.of],
        "charts": _charts(found),
        "lacks_negatives": not found.settings.model and found.negatives < NEGATIVES_TO_LOWER,
    }


def _judgement(found: SettingsSuggestion) -> str:
    return {
        "better": _("That is better than before, by more than luck would give."),
        "worse": _("That is worse than before, by more than luck would give."),
        "unclear": _("The difference is too small to rule out luck."),
    }.get(found.summary.verdict, "")


def _settings(found: SettingsSuggestion) -> list[Setting]:
    """The settings that this router reads, before and after."""
    meanings = {}
    if not found.settings.model:
        meanings["min_score"] = _(
            "Higher turns more messages away: those that no skill fits, and some that one does."
        )
        meanings["top_k"] = _("It changes no answer until a chat model chooses.")
    else:
        if found.confidences:
            meanings["min_confidence"] = _("Less sure than this, it asks which skill was meant.")
            meanings["strong_score"] = _("With a match this strong, it uses that skill instead.")
        meanings["top_k"] = _("More gives the right skill a better chance, and costs more.")
    was, wanted = dict(found.basis.router), dict(found.settings)
    return [
        Setting(
            str(RouterForm.base_fields[name].label),
            meaning,
            _write(was[name]),
            _write(wanted[name]),
        )
        for name, meaning in meanings.items()
    ]


def _write(value: float) -> str:
    if isinstance(value, int):
        return str(value) if value else _("All")
    return number_format(value, 2)


def _measures(found: SettingsSuggestion) -> list[Measure]:
    a, b = found.summary.a, found.summary.b
    return [
        Measure(_("Right answer"), _("of all that were kept aside"), a.hit, b.hit),
        Measure(_("Wrong skill"), _("went to a skill that should not answer"), a.misuse, b.misuse),
        Measure(_("Served"), _("of those that a skill should answer"), *found.served),
        Measure(_("Turned away"), _("of those that no skill should answer"), *found.declined),
        Measure(
            _("Right skill was shown"),
            _("among those that a model could pick"),
            a.shortlisted,
            b.shortlisted,
        ),
    ]


def _charts(found: SettingsSuggestion) -> list[ScoreChart]:
    def marks(name: str) -> list[tuple[str, float]]:
        was = getattr(found.basis.router, name)
        if name not in found.edits:
            return [(_("Set to"), was)]
        return [(_("Before"), was), (_("Suggested"), found.edits[name])]

    title = _("How closely messages matched")
    if not found.settings.model:
        meaning = _(
            "Each message is scored against its closest skill, from 0 (nothing alike) to 1. Left "
            "of the line, it gets no skill. A good line has many wrong ones to its left, and few "
            "right ones."
        )
        return [draw_scores(title, meaning, found.scores, marks("min_score"))]
    meaning = _(
        "Each message is scored against its closest skill, from 0 (nothing alike) to 1. The bars "
        "show whether the model then chose rightly."
    )
    if not found.confidences:
        return [draw_scores(title, meaning, found.scores, [])]
    sure = _("By its own account, from 0 to 1. Left of the line, it counts as unsure.")
    return [
        draw_scores(_("How sure the model was"), sure, found.confidences, marks("min_confidence")),
        draw_scores(title, meaning, found.scores, marks("strong_score")),
    ]
