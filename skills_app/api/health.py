"""How skills and releases fare in real traffic, and the alerts that come of it."""

from dataclasses import replace
from datetime import date, datetime

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.guards import require_reporter
from skills_app.actions.traffic.alerts import dismiss_alert
from skills_app.analysis.evaluation.result import Rate
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.inputs import query_of
from skills_app.api.paging import PageQuery, paged, part_of
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import Name, Shape, list_of, reply, written
from skills_app.core.catalogue import MAIN
from skills_app.core.skill import NO_SKILL
from skills_app.models import Alert
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.health import (
    Figures,
    Traffic,
    drifts,
    last_days,
    never_chosen,
    unserved_groups,
)
from skills_app.queries.inbox import open_alerts
from skills_app.queries.setup import assistants_heard_from


class PeriodQuery(AssistantQuery):
    days = serializers.IntegerField(default=30, min_value=1, max_value=90)


class FiguresData(Shape):
    turns: int
    calls: int
    samples: int
    """Turns that are the demo's, and no real traffic."""
    mean_ms: float | None
    rates: dict[str, Rate]


class SkillFigures(FiguresData):
    skill: str


class PeriodData(Shape):
    whole: FiguresData
    days: dict[date, FiguresData]


class UnservedGroup(Shape):
    """Alike messages for which no skill was chosen."""

    total: int
    traces: list[int]


class Drift(Shape):
    """Skills that an agent offered in the last day, in other words than the release's."""

    agent: str
    skills: list[str]
    trace: int


class HealthData(PeriodData):
    never_chosen: list[str]
    unserved: list[UnservedGroup]
    drifts: list[Drift]


class AlertData(Shape):
    id: int
    skill: Name
    assistant: str
    release: int
    previous: int
    before: Rate
    after: Rate
    dismissed: bool
    created: datetime


class AgentData(Shape):
    name: str
    last_seen: datetime
    gap: str
    """What its latest spans lacked: `content`, `tools`, `attributes` or nothing."""


class Health(APIView):
    @extend_schema(parameters=[PeriodQuery], responses=HealthData)
    def get(self, request: Request) -> Response:
        period = _period(request)
        assistant = period.assistant or MAIN
        data = HealthData(
            **dict(_over_time(period)),
            never_chosen=never_chosen(period.turns(), assistant),
            unserved=[
                UnservedGroup(total=group.total, traces=[pk for _text, pk in group.messages])
                for group in unserved_groups(period.traces)
            ],
            drifts=[
                Drift(agent=agent, skills=sorted(skills), trace=trace)
                for agent, (skills, trace) in drifts(assistant).items()
            ],
        )
        return reply(data)


class HealthBySkill(APIView):
    @extend_schema(parameters=[PeriodQuery, PageQuery], responses=list_of(SkillFigures))
    def get(self, request: Request) -> Response:
        """The busiest first."""
        period = _period(request)
        names, link = part_of(request, [name for name in period.turns() if name != NO_SKILL])
        found = replace(period, skills=names).by_skill()
        rows = (SkillFigures.of(found.get(name, Figures()), skill=name) for name in names)
        return Response({"next": link, "results": list(map(written, rows))})


class SkillHealth(APIView):
    @extend_schema(parameters=[PeriodQuery], responses=PeriodData)
    def get(self, request: Request, name: str) -> Response:
        period, skill = _period(request), lookup.skill(name)
        return reply(_over_time(replace(period, skills=[skill.name])))


class Alerts(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(AlertData))
    def get(self, request: Request) -> Response:
        """Skills that lost their share of traffic on a release that is being served."""
        require_reporter(actor_of(request))
        return paged(request, open_alerts(), ("-id",), alert_data)


class AlertDismiss(APIView):
    @extend_schema(request=None, responses=AlertData)
    def post(self, request: Request, pk: int) -> Response:
        dismiss_alert(alert := lookup.alert(pk), actor=actor_of(request))
        return reply(alert_data(alert))


class Agents(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(AgentData))
    def get(self, request: Request) -> Response:
        """The agents that have been heard from."""
        return paged(request, assistants_heard_from(), ("name",), AgentData.of)


def alert_data(alert: Alert) -> AlertData:
    return AlertData.of(alert, release=alert.release_id, previous=alert.previous_id)


def _period(request: Request) -> Traffic:
    require_reporter(actor_of(request))
    assistant = assistant_asked(request, live_edition())
    return last_days(query_of(PeriodQuery, request)["days"], assistant)


def _over_time(period: Traffic) -> PeriodData:
    days = {day: FiguresData.of(each) for day, each in sorted(period.by_day().items())}
    return PeriodData(whole=FiguresData.of(period.figures()), days=days)
