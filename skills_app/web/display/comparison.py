"""A finished run in words, tabs and a chart."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.analysis.evaluation.result import Summary
from skills_app.models import EvalRun
from skills_app.queries.access import withheld
from skills_app.queries.catalogue import snapshot
from skills_app.queries.runs import (
    neighbours_losses,
    ranked_results,
    reported_results,
    results_in,
    unreached_skills,
)
from skills_app.web.context import Labels
from skills_app.web.display.flow import draw_flows
from skills_app.web.http import Request, page_of

_NEIGHBOURS_NAMED = _REPORTS_NAMED = 5


class Tab(NamedTuple):
    key: str
    label: str
    total: int


def describe_run(request: Request, run: EvalRun, summary: Summary) -> dict[str, Any]:
    tabs = _tabs(summary)
    keys = [tab.key for tab in tabs]
    # What went wrong leads, whatever the totals say.
    shown = request.GET.get("show") or next(
        tab.key for tab in tabs if tab.total or tab.key == "all"
    )
    shown = shown if shown in keys else "all"
    return {
        "summary": summary,
        "headline": headline(summary),
        "judgement": _judgement(summary),
        "neighbours": _neighbours(run),
        "unreached": unreached_skills(run) if not summary.errors else [],
        "reported": reported_results(request.user, run)[:_REPORTS_NAMED],
        "rates": _rates(summary),
        "chart": draw_flows(summary.flows, Labels()),
        "tabs": tabs,
        "shown": shown,
        "page": page_of(request, ranked_results(request.user, run, shown), 25),
        "withheld": withheld(request.user, results_in(run, shown)),
        "erased": summary.cases - run.results.count(),
        "routers": [
            snapshot(key).router.model for key in run.parts.values_list("arm_a", "arm_b")[0]
        ],
    }


def headline(summary: Summary) -> str:
    if summary.errors:
        words = ngettext(
            "%d test message got no answer.", "%d test messages got no answer.", summary.errors
        )
        return words % summary.errors
    counts = {"fixed": summary.fixed, "broken": summary.broken}
    if summary.broken and summary.broken >= summary.fixed:
        words = ngettext(
            "Breaks %(broken)d test message and fixes %(fixed)d.",
            "Breaks %(broken)d test messages and fixes %(fixed)d.",
            summary.broken,
        )
    elif summary.broken:
        words = _("Fixes %(fixed)d test messages and breaks %(broken)d.")
    elif summary.fixed:
        words = ngettext(
            "Fixes %(fixed)d test message and breaks none.",
            "Fixes %(fixed)d test messages and breaks none.",
            summary.fixed,
        )
    else:
        words = _("Fixes no test message and breaks none.")
    return words % counts


def _judgement(summary: Summary) -> str:
    return {
        "better": _("That is better than live, by more than luck would give."),
        "worse": _("That is worse than live, by more than luck would give."),
        "unclear": _("The difference is too small to rule out luck."),
        "unchanged": _("On these test messages it does as well as live."),
        "invalid": _("So this comparison does not count. Put the cause right, then compare again."),
    }[summary.verdict]


def _tabs(summary: Summary) -> list[Tab]:
    tabs = [
        Tab("errors", _("No answer"), summary.errors),
        Tab("broken", _("Broken"), summary.broken),
        Tab("fixed", _("Fixed"), summary.fixed),
        Tab("details", _("Details now wrong"), summary.details_worse),
        Tab("wrong", _("Still wrong"), summary.still_wrong),
        Tab("unstable", _("Unstable"), summary.unstable),
        Tab("examples", _("Same as an example"), summary.repeats_example),
        Tab("all", _("All"), summary.cases),
    ]
    return [tab for tab in tabs if tab.total or tab.key in ("broken", "fixed", "wrong", "all")]


def _neighbours(run: EvalRun) -> list[str]:
    """Which skills, of those that the change leaves alone, lose messages that they had right."""
    sentences = [
        ngettext(
            "%(count)d broken message was taken from “%(skill)s” (%(owner)s).",
            "%(count)d broken messages were taken from “%(skill)s” (%(owner)s).",
            count,
        )
        % {"count": count, "skill": skill, "owner": skill.owner}
        for skill, count in neighbours_losses(run)
    ]
    if (more := len(sentences) - _NEIGHBOURS_NAMED) > 0:
        rest = (
            ngettext("%d more skill loses messages.", "%d more skills lose messages.", more) % more
        )
        return [*sentences[:_NEIGHBOURS_NAMED], rest]
    return sentences


def _rates(summary: Summary) -> list[dict[str, Any]]:
    meanings = {
        "hit": (_("Right skill"), _("of all test messages")),
        "misuse": (_("Wrong skill"), _("went to a skill that should not answer")),
        "shortlisted": (_("Right skill was shown"), _("among those that the model could pick")),
        "details": (_("Details right"), _("where a test message lists them")),
    }
    return [
        {
            "label": label,
            "meaning": meaning,
            "a": getattr(summary.a, key),
            "b": getattr(summary.b, key),
        }
        for key, (label, meaning) in meanings.items()
        if getattr(summary.a, key).of or getattr(summary.b, key).of
    ]
