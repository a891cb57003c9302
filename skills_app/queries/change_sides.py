"""The catalogue before and after a change, for showing what it does or did."""

from skills_app.core.catalogue import Catalogue
from skills_app.queries.catalogue import catalogue_of
from skills_app.queries.deployments import first_served
from skills_app.queries.proposal import Proposal


def sides_of(proposal: Proposal) -> tuple[Catalogue, Catalogue]:
    change = proposal.change
    if change.release is None:
        return proposal.live, proposal.published
    after = catalogue_of(change.release)
    return catalogue_of(first_served(change.release)[1]) if change.made_release else after, after
