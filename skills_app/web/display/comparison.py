"""A finished run in words, tabs and a chart."""

from typing import Any, NamedTuple

from django.db.models import BooleanField, Count, ExpressionWrapper, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.analysis.evaluation.result import Summary
from skills_app.models import EvalCase, EvalRun, Report, Skill
from skills_app.queries.access import readable, withheld
from skills_app.queries.catalogue import snapshot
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
    # On a large catalogue most results have nothing to do with the change, so its own come first.
    edited = run.change.drafts.values("skill__name")
    own = Q(skill_b__in=edited) | Q(case__in=EvalCase.objects.filter(skills__name__in=edited))
    held = readable(request.user, run.results.all())
    results = (
        held.filter(_FILTERS[shown])
        .annotate(is_own=ExpressionWrapper(own, BooleanField()))
        .order_by("-must_pass", "-is_own", "skill_a", "skill_b", "case")
    )
    return {
        "summary": summary,
        "headline": headline(summary),
        "judgement": _judgement(summary),
        "neighbours": _neighbours(run),
        "unreached": _unreached(run) if not summary.errors else [],
        "reported": held.filter(
            Q(movement="fixed") | (Q(movement="still_wrong") & own),
            case__in=readable(request.user, Report.objects.filter(dismissal="")).values("case"),
        ).order_by("-movement", "case")[:_REPORTS_NAMED],
        "rates": _rates(summary),
        "chart": draw_flows(summary.flows, Labels()),
        "tabs": tabs,
        "shown": shown,
        "page": page_of(request, results, 25),
        "withheld": withheld(request.user, run.results.filter(_FILTERS[shown])),
        "erased": summary.cases - run.results.count(),
        "routers": [snapshot(key).router.model for key in (run.arm_a_id, run.arm_b_id)],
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


_FILTERS = {
    "errors": Q(movement="error"),
    "broken": Q(movement="broken"),
    "fixed": Q(movement="fixed", repeats_example=False),
    "details": Q(details_worse=True),
    "wrong": Q(movement="still_wrong", repeats_example=False),
    "unstable": Q(unstable=True),
    "examples": Q(repeats_example=True),
    "all": Q(),
}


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
    lost = run.results.filter(movement="broken").exclude(
        skill_a__in=run.change.drafts.values("skill__name")
    )
    counts = dict(
        lost.values_list("skill_a").annotate(count=Count("id")).order_by("-count", "skill_a")
    )
    skills = Skill.objects.select_related("owner").in_bulk(list(counts), field_name="name")
    sentences = [
        ngettext(
            "%(count)d broken message was taken from “%(skill)s” (%(owner)s).",
            "%(count)d broken messages were taken from “%(skill)s” (%(owner)s).",
            count,
        )
        % {"count": count, "skill": skills[name], "owner": skills[name].owner}
        for name, count in counts.items()
        if name in skills
    ]
    if (more := len(sentences) - _NEIGHBOURS_NAMED) > 0:
        rest = (
            ngettext("%d more skill loses messages.", "%d more skills lose messages.", more) % more
        )
        return [*sentences[:_NEIGHBOURS_NAMED], rest]
    return sentences


def _unreached(run: EvalRun) -> list[str]:
    """New skills that get no test message at all, which no total shows, since nothing breaks."""
    new = snapshot(run.arm_b_id).by_name.keys() - snapshot(run.arm_a_id).by_name.keys()
    if not new:
        return []
    wrong = run.results.filter(movement="still_wrong")
    missed = new.intersection(wrong.values_list("case__skills__name", flat=True))
    return sorted(missed.difference(run.results.values_list("skill_b", flat=True).distinct()))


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
