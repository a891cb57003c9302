"""How skills fare in real traffic, over time."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_reporter
from skills_app.actions.traffic import alerts
from skills_app.core.skill import NO_SKILL
from skills_app.queries import health, lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.deployments import released_by_day
from skills_app.queries.tallies import day_at
from skills_app.web.display.assistants import pick_assistant
from skills_app.web.display.measures import marks, trends
from skills_app.web.http import Request, number, page_of

_PERIODS = (7, 30, 90)


def overview(request: Request) -> HttpResponse:
    traffic, context = _period(request)
    assistant = context["picker"].name
    turns, whole = traffic.turns(), traffic.figures()
    turns.pop(NO_SKILL, None)
    page = page_of(request, list(turns))
    shown = replace(traffic, skills=list(page)).by_skill()
    context |= {
        "whole": whole,
        "trends": trends(whole, traffic.by_day(), context["days"]),
        "page": page,
        "rows": [(name, shown.get(name, health.Figures())) for name in page],
        "never_chosen": health.never_chosen(turns, assistant),
        "groups": health.unserved_groups(traffic.traces),
        "most_grouped": health.MOST_GROUPED,
        "drifts": health.drifts(assistant),
        "alerts": health.alerts_about(assistant=assistant),
    }
    return _render(request, "health/overview.html", context)


def skill_health(request: Request, name: str) -> HttpResponse:
    traffic, context = _period(request, name)
    skill, own = lookup.skill(name), replace(traffic, skills=[name])
    whole = own.figures()
    context |= {
        "skill": skill,
        "whole": whole,
        "trends": trends(whole, own.by_day(), context["days"], traffic.by_day()),
        "alerts": health.alerts_about(skill=skill, assistant=context["picker"].name),
    }
    return _render(request, "health/skill.html", context)


@require_POST
def dismiss_alert(request: Request, pk: int) -> HttpResponse:
    alerts.dismiss_alert(lookup.alert(pk), actor=request.user)
    return redirect("home")


def _period(request: Request, skill: str = "") -> tuple[health.Traffic, dict[str, Any]]:
    require_reporter(request.user)
    length = asked if (asked := number(request.GET.get("days"))) in _PERIODS else 30
    picker = pick_assistant(request, live_edition(), skill)
    traffic = health.last_days(length, picker.name)
    days = [day_at(traffic.since) + timedelta(each) for each in range(length)]
    released = released_by_day(traffic.since)
    return traffic, {
        "picker": picker,
        "periods": _PERIODS,
        "days": days,
        "released": released,
        "marks": marks(released, days),
    }


def _render(request: Request, template: str, context: dict[str, Any]) -> HttpResponse:
    rows = [
        (day, context["released"].get(day), [trend.daily[at] for trend in context["trends"]])
        for at, day in enumerate(context["days"])
    ]
    return render(request, template, context | {"day_rows": rows[::-1]})
