"""What a change can be tuned with, and whether what tuning found still holds."""

from skills_app.analysis.tuning.cases import Basis, PartSizes, part_sizes
from skills_app.analysis.tuning.contest import Contest, Side
from skills_app.analysis.tuning.settings import SettingsSuggestion
from skills_app.core.catalogue import MAIN
from skills_app.models import Endpoint, User
from skills_app.queries.access import is_admin
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import generated_messages


def sizes_for(proposal: Proposal) -> PartSizes:
    """How many of a change's cases would choose its settings, and how many would judge them."""
    return part_sizes(
        proposal.candidate.catalogue_for(MAIN), proposal.messages(), generated_messages()
    )


def is_stale(found: SettingsSuggestion | Contest | None, proposal: Proposal) -> bool:
    """Whether an open change has moved on from what was tuned."""
    if found is None or not proposal.change.is_open:
        return False
    return not found.holds_for(
        Basis.of_digests(proposal.candidate.catalogue_for(MAIN), proposal.case_digests.values())
    )


def choosers_for(proposal: Proposal, user: User) -> dict[str, Side]:
    """The routers and models that this person may enter in a contest, the change's own first."""
    found = {
        "change": Side.of(proposal.candidate.catalogue_for(MAIN).router).chooser,
        "live": Side.of(proposal.live.catalogue_for(MAIN).router).chooser,
        "built-in": Side(),
    }
    for each in Endpoint.objects.all() if is_admin(user) else ():
        found[f"server:{each.name}"] = Side.model_validate(each.router_settings)
    sides = list(found.values())
    return {key: side for at, (key, side) in enumerate(found.items()) if side not in sides[:at]}
