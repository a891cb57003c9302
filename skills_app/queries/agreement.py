"""How well each assistant's tests stand for it, and the traffic that says so."""

from django.db.models import QuerySet

from skills_app.analysis.agreement import Agreement
from skills_app.analysis.assistants import Assistant
from skills_app.core.record import digest
from skills_app.models import Endpoint, RunState, Study
from skills_app.queries.catalogue import live_edition
from skills_app.queries.studies import AGREEMENT


def agreement_of(assistant: str) -> Agreement | None:
    """Under the set-up that live tests it with. None if that has not been measured."""
    tested = live_edition().assistant(assistant)
    return agreement_under(tested) if tested else None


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
