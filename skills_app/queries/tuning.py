"""What a change can be tuned with, and what tuning has found."""

from typing import Literal

from skills_app.analysis.tuning.cases import Basis
from skills_app.analysis.tuning.contest import Contest, Side
from skills_app.analysis.tuning.settings import Suggestion
from skills_app.models import Change, Endpoint, Study, User
from skills_app.queries.access import is_admin
from skills_app.queries.proposal import Proposal

Task = Literal["suggest", "contest"]


def last_tuning(change: Change, task: Task) -> Study | None:
    return change.studies.filter(kind=Study.Kind.TUNING, subject=task).first()


def is_stale(found: Suggestion | Contest | None, proposal: Proposal) -> bool:
    """Whether an open change has moved on from what was tuned."""
    if found is None or not proposal.change.is_open:
        return False
    return not found.holds_for(Basis.of_digests(proposal.candidate, proposal.case_digests.values()))


def choosers_for(proposal: Proposal, user: User) -> dict[str, Side]:
    """Those that this person may try, the change's own first. An admin put that one there."""
    found = {
        "change": Side.of(proposal.candidate.router).chooser,
        "live": Side.of(proposal.live.router).chooser,
        "built-in": Side(),
    }
    for each in Endpoint.objects.all() if is_admin(user) else ():
        found[f"server:{each.name}"] = Side.model_validate(each.router_settings)
    sides = list(found.values())
    return {key: side for at, (key, side) in enumerate(found.items()) if side not in sides[:at]}
