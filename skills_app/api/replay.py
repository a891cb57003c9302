"""Recent traffic replayed against a change."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.guards import require_reporter
from skills_app.actions.studies.replay import start_replay
from skills_app.analysis.replay import Replay
from skills_app.api.access import actor_of
from skills_app.api.inputs import Body, body_of
from skills_app.api.picking import AssistantQuery, assistant_asked
from skills_app.api.shapes import reply
from skills_app.api.studies import Studied, StudyData, started, study_data
from skills_app.queries import lookup
from skills_app.queries.proposal import Proposal
from skills_app.queries.replay import MOST, staleness_of, still_held
from skills_app.queries.studies import REPLAY


class NewReplay(Body):
    most = serializers.IntegerField(
        default=500, min_value=1, max_value=MOST, help_text="Of the newest messages."
    )


class ReplayData(Studied):
    result: Replay | None
    """Each move names its traces by number."""


class ChangeReplay(APIView):
    @extend_schema(parameters=[AssistantQuery], responses=ReplayData)
    def get(self, request: Request, pk: int) -> Response:
        require_reporter(actor_of(request))
        proposal = Proposal(change := lookup.change(pk))
        assistant = assistant_asked(request, proposal.candidate)
        study, found = REPLAY.latest(assistant, change)
        if found:
            found = found.replace(moves=tuple(still_held(found.moves)))
        is_stale = staleness_of(found, proposal, assistant).is_stale
        return reply(ReplayData(study=study_data(request, study), is_stale=is_stale, result=found))

    @extend_schema(parameters=[AssistantQuery], request=NewReplay, responses={202: StudyData})
    def post(self, request: Request, pk: int) -> Response:
        """Routes an assistant's recent traffic with live and with the change, to find moves."""
        change, given = lookup.change(pk), body_of(NewReplay, request)
        assistant = assistant_asked(request, Proposal(change).candidate)
        return started(start_replay(change, assistant, actor=actor_of(request), **given))
