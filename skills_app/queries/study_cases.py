"""The cases that a study of one assistant works with."""

from skills_app.core.case import Case
from skills_app.queries.proposal import Proposal


def cases_of(proposal: Proposal, assistant: str) -> dict[int, Case]:
    """Those that the assistant would be tested with after the change, by id."""
    catalogue = proposal.candidate.catalogue_for(assistant)
    return {pk: case for pk, case in proposal.cases().items() if case.applies_to(catalogue)}
