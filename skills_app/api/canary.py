"""Trying a release on a share of traffic: how it fares, and what to do with it."""

from datetime import datetime

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.releases import canary
from skills_app.analysis.evaluation.result import Rate
from skills_app.api.access import actor_of
from skills_app.api.deployments import DeploymentData, Reason, now_served
from skills_app.api.health import FiguresData
from skills_app.api.inputs import Body, body_of
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.releases import find_release
from skills_app.api.shapes import Shape, reply
from skills_app.queries.canary import ServedRelease, trial_summary
from skills_app.queries.deployments import canary_edition


class TrialShare(Body):
    share = serializers.IntegerField(min_value=1, max_value=99)


class TrialArm(Shape):
    release: int
    figures: FiguresData
    shares: dict[str, Rate]


class TrialData(Shape):
    share: int
    since: datetime
    live: TrialArm
    canary: TrialArm
    unplaced: int
    """Turns that named no release."""


class Canary(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=TrialData)
    def get(self, request: Request) -> Response:
        """The release on trial beside the live one. With none, 404."""
        trial = trial_summary(assistant_asked(request, canary_edition()))
        if trial is None:
            raise Http404(_("No release is on trial."))
        return reply(TrialData.of(trial, live=_arm(trial.live), canary=_arm(trial.canary)))


class ReleaseShare(APIView):
    @extend_schema(request=TrialShare, responses=DeploymentData)
    def post(self, request: Request, number: str) -> Response:
        """Sets the percentage of conversations that get this canary."""
        release, share = find_release(number), body_of(TrialShare, request)["share"]
        canary.set_share(release, share, actor=actor_of(request))
        return now_served()


class ReleasePromote(APIView):
    @extend_schema(request=None, responses=DeploymentData)
    def post(self, request: Request, number: str) -> Response:
        """Makes this canary live for everyone."""
        canary.promote(find_release(number), actor=actor_of(request))
        return now_served()


class ReleaseEndTrial(APIView):
    @extend_schema(request=Reason, responses=DeploymentData)
    def post(self, request: Request, number: str) -> Response:
        """Rolls this canary back."""
        canary.end_canary(find_release(number), actor=actor_of(request), **body_of(Reason, request))
        return now_served()


def _arm(served: ServedRelease) -> TrialArm:
    return TrialArm(
        release=served.release.number,
        figures=FiguresData.of(served.figures),
        shares={name: served.shares[name] for name in served.catalogue.by_name},
    )
