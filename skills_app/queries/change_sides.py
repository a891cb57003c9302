"""The edition before and after a change, for showing what it does or did."""

from skills_app.analysis.assistants import Edition
from skills_app.queries.catalogue import edition_of
from skills_app.queries.deployments import first_served
from skills_app.queries.proposal import Proposal


def sides_of(proposal: Proposal) -> tuple[Edition, Edition]:
    change = proposal.change
    if change.release is None:
        return proposal.live, proposal.published
    after = edition_of(change.release)
    return edition_of(first_served(change.release)[1]) if change.made_release else after, after
