"""How skills fare in real traffic, over time."""

from datetime import datetime, time, timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from skills_app.actions import alerts
from skills_app.actions.labels import require_reporter
from skills_app.core.skill import NO_SKILL
from skills_app.models import Alert, Deployment, Skill, Trace, TraceSource
from skills_app.queries import health
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.inbox import open_alerts
from skills_app.web.display.measures import marks, trends
from skills_app.web.http import Request, number, page_of

_PERIODS = (7, 30, 90)


def overview(request: Request) -> HttpResponse:
    traces, context = _period(request)
    by_skill, whole = health.figures_by_skill(traces), health.figures(traces)
    by_skill.pop(NO_SKILL, None)
    live = live_catalogue().by_name
    context |= {
        "whole": whole,
        "trends": trends(whole, health.figures_by_day(traces), context["days"]),
        "page": page_of(request, sorted(by_skill.items(), key=lambda pair: -pair[1].turns)),
        "never_chosen": sorted(live.keys() - by_skill.keys()),
        "groups": health.unserved_groups(traces),
        "most_grouped": health.MOST_GROUPED,
        "drifts": health.drifts(health.traffic(timezone.now() - timedelta(days=1))),
        "alerts": open_alerts(),
    }
    return _render(request, "health/overview.html", context)


def skill_health(request: Request, name: str) -> HttpResponse:
    traces, context = _period(request)
    skill, own = get_object_or_404(Skill, name=name), traces.filter(skill=name)
    whole, all_skills = health.figures(own), health.figures_by_day(traces)
    context |= {
        "skill": skill,
        "whole": whole,
        "trends": trends(whole, health.figures_by_day(own), context["days"], all_skills),
        "alerts": open_alerts().filter(skill=skill),
    }
    return _render(request, "health/skill.html", context)


@require_POST
def dismiss_alert(request: Request, pk: int) -> HttpResponse:
    alerts.dismiss_alert(get_object_or_404(Alert, pk=pk), actor=request.user)
    return redirect("home")


def _period(request: Request) -> tuple[QuerySet[Trace], dict[str, Any]]:
    require_reporter(request.user)
    length = asked if (asked := number(request.GET.get("days"))) in _PERIODS else 30
    days = [timezone.localdate() - timedelta(ago) for ago in reversed(range(length))]
    start = timezone.make_aware(datetime.combine(days[0], time()))
    traces = health.traffic(start).filter(time__lt=start + timedelta(length))
    released = {
        timezone.localdate(each.created): each.canary_id or each.release_id
        for each in Deployment.objects.filter(created__gte=start).order_by("id")
    }
    return traces, {
        "periods": _PERIODS,
        "days": days,
        "released": released,
        "marks": marks(released, days),
        "has_samples": traces.filter(source=TraceSource.SAMPLE).exists(),
    }


def _render(request: Request, template: str, context: dict[str, Any]) -> HttpResponse:
    rows = [
        (day, context["released"].get(day), [trend.daily[at] for trend in context["trends"]])
        for at, day in enumerate(context["days"])
    ]
    return render(request, template, context | {"day_rows": rows[::-1]})
