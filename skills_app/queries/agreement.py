"""How well each assistant's tests stand for it, and the traffic that says so."""

from itertools import islice

from django.db.models import QuerySet, Sum

from skills_app.analysis.agreement import (
    MOST_REPLAYED,
    Agreement,
    chose_for_itself,
    is_a_choice,
    way_shown,
)
from skills_app.analysis.assistants import Assistant
from skills_app.core.catalogue import Way
from skills_app.core.record import digest
from skills_app.models import Change, Endpoint, RunState, Study, Tally, Trace, TraceSource
from skills_app.queries.catalogue import live_edition
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import AGREEMENT

# How many of the newest traces say which way an assistant works, and are searched for decisions.
_TELLING = 40
_SEARCHED = 1000


def agreement_of(assistant: str) -> Agreement | None:
    """Under the set-up that live tests it with. None if that has not been measured."""
    tested = as_set_up(assistant, None)
    return agreement_under(tested) if tested else None


def as_set_up(assistant: str, change: Change | None) -> Assistant | None:
    """As live has it, or as a change would."""
    return (Proposal(change).candidate if change else live_edition()).assistant(assistant)


def agreement_under(tested: Assistant) -> Agreement | None:
    study = studies_of(tested).filter(state=RunState.FINISHED).first()
    found = AGREEMENT.result_of(study) if study else None
    return found if found and found.of else None


def studies_of(tested: Assistant) -> QuerySet[Study]:
    """Those of this very set-up, newest first."""
    return AGREEMENT.rows().filter(options__setup=setup_of(tested))


def setup_of(tested: Assistant) -> str:
    """Covers all that a replay depends on but the traffic, down to where its servers are."""
    servers = Endpoint.objects.filter(name__in=tested.router.servers).order_by("name")
    return digest([tested.replace(title="").data(), [each.base_url for each in servers]])


def way_in_traffic(assistant: str) -> Way | None:
    """The way that its newest conversations show, if they show one."""
    newest = [each for each in _newest(assistant)[:_TELLING] if is_a_choice(each.exchange.decision)]
    return way_shown([chose_for_itself(each.exchange, each.source) for each in newest])


def recent_decisions(assistant: str, way: Way) -> list[Trace]:
    """Its own, newest first. The router's are its own only if it really asks the router."""
    is_routed = way == "route" and way_in_traffic(assistant) != "tools"
    own = (
        each
        for each in _newest(assistant)[:_SEARCHED].iterator(MOST_REPLAYED)
        if is_a_choice(each.exchange.decision)
        and (is_routed or chose_for_itself(each.exchange, each.source))
    )
    return list(islice(own, MOST_REPLAYED))


def turns_stored(assistant: str) -> int:
    days = Tally.objects.filter(skill=Tally.ALL, assistant=assistant)
    return int(days.aggregate(total=Sum("turns", default=0))["total"])


def _newest(assistant: str) -> QuerySet[Trace]:
    real = Trace.objects.filter(assistant=assistant, is_staging=False)
    return real.exclude(source=TraceSource.PLAYGROUND).defer("text")
