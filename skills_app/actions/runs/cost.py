"""Counting a comparison's model calls before it starts."""

from skills_app.analysis.evaluation.comparison import Cost
from skills_app.analysis.evaluation.probes import probes_for
from skills_app.queries.proposal import Proposal
from skills_app.queries.run_plan import cases_for, tested_arms
from skills_app.routers.routers import comparison_cost


def asks_a_model(proposal: Proposal) -> bool:
    return any(arm.router.model for arms in tested_arms(proposal) for arm in arms)


def cost_of(proposal: Proposal) -> Cost:
    """For all the assistants that the change touches."""
    cases, parts = proposal.cases(), []
    for a, b in tested_arms(proposal):
        own = list(cases_for(a, b, cases).values())
        parts.append((a, b, [*own, *probes_for(a, b, own)]))
    return comparison_cost(parts)
