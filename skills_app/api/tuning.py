"""Tuning a change's router: suggested settings, and a contest of two models or wordings."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.runs.runs import require_comparer
from skills_app.actions.studies import tuning
from skills_app.analysis.tuning.contest import Contest, Side
from skills_app.analysis.tuning.settings import SettingsSuggestion
from skills_app.api.access import actor_of
from skills_app.api.changes import ChangeData, change_response
from skills_app.api.inputs import Body, Text, body_of
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import reply
from skills_app.api.studies import Studied, StudyData, StudySeen, started, study_data
from skills_app.models import Change
from skills_app.queries import lookup
from skills_app.queries.access import readable_failure
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import CONTEST, TUNING
from skills_app.queries.tuning import Tunable


class ContestSide(Body):
    chooser = serializers.CharField(help_text="A key of `choosers`.")
    model = Text(default="", max_length=200, help_text="For an admin: another on that server.")
    plain_descriptions = serializers.BooleanField(default=False)


class NewContest(Body):
    a = ContestSide()
    b = ContestSide()
    afresh = serializers.BooleanField(default=False, help_text="Ask again for saved answers.")


class SideTaken(StudySeen):
    side = serializers.ChoiceField(["a", "b"])


class TuningData(Studied):
    result: SettingsSuggestion | None


class ContestData(Studied):
    choosers: dict[str, Side]
    """Those that you may enter."""
    result: Contest | None


class ChangeTuning(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=TuningData)
    def get(self, request: Request, pk: int) -> Response:
        tunable = _tunable(request, change := lookup.change(pk))
        study, found = TUNING.latest(tunable.assistant, change)
        stale = tunable.is_stale(found)
        return reply(TuningData(study=study_data(request, study), is_stale=stale, result=found))

    @extend_schema(parameters=[AssistantQuery], request=None, responses={202: StudyData})
    def post(self, request: Request, pk: int) -> Response:
        """Looks for better thresholds and a better length of shortlist, for the way `route`."""
        assistant = _tunable(request, change := lookup.change(pk)).assistant
        return started(tuning.start_tuning(change, assistant, actor=actor_of(request)))


class ChangeTuningTake(APIView):
    @extend_schema(request=StudySeen, responses=ChangeData)
    def post(self, request: Request, pk: int) -> Response:
        """Puts the suggested settings into the change."""
        change, seen = lookup.change(pk), body_of(StudySeen, request)["study"]
        tuning.take_suggestion(change, seen=seen, actor=actor_of(request))
        return change_response(change)


class ChangeContest(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=ContestData)
    def get(self, request: Request, pk: int) -> Response:
        tunable = _tunable(request, change := lookup.change(pk))
        study, found = CONTEST.latest(tunable.assistant, change)
        if found:
            seen = partial(readable_failure, actor_of(request))
            showings = (each.replace(error=seen(each.error)) for each in found.showings)
            found = found.replace(showings=tuple(showings))
        data = ContestData(
            study=study_data(request, study),
            is_stale=tunable.is_stale(found),
            choosers=tunable.choosers_for(actor_of(request)),
            result=found,
        )
        return reply(data)

    @extend_schema(parameters=[AssistantQuery], request=NewContest, responses={202: StudyData})
    def post(self, request: Request, pk: int) -> Response:
        """Runs every case under two models, or two wordings."""
        change, actor = lookup.change(pk), actor_of(request)
        require_comparer(change, actor)
        tunable = _tunable(request, change)
        given, choosers = body_of(NewContest, request), tunable.choosers_for(actor)
        a, b = (_side(key, given[key], choosers) for key in ("a", "b"))
        study = tuning.start_contest(
            change, tunable.assistant, a, b, afresh=given["afresh"], actor=actor
        )
        return started(study)


class ChangeContestTake(APIView):
    @extend_schema(request=SideTaken, responses=ChangeData)
    def post(self, request: Request, pk: int) -> Response:
        """Puts one side's settings into the change."""
        change, given = lookup.change(pk), body_of(SideTaken, request)
        is_second = given["side"] == "b"
        tuning.take_side(change, seen=given["study"], second=is_second, actor=actor_of(request))
        return change_response(change)


def _tunable(request: Request, change: Change) -> Tunable:
    proposal = Proposal(change)
    return Tunable(proposal, assistant_asked(request, proposal.candidate))


def _side(key: str, given: dict[str, Any], choosers: dict[str, Side]) -> Side:
    chooser = choosers.get(given["chooser"])
    if not choosers:
        raise serializers.ValidationError({key: _("No chat model is on offer. Ask an admin.")})
    if chooser is None:
        raise serializers.ValidationError({key: _("Choose one of: %s.") % ", ".join(choosers)})
    if given["model"] and not chooser.model:
        raise serializers.ValidationError({key: _("Choose the server that runs this model.")})
    model = given["model"] or chooser.model
    return chooser.replace(model=model, plain_descriptions=given["plain_descriptions"])
