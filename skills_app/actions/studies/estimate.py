"""Estimating what an edit will move. Nothing is saved but the embedder's cache."""

from skills_app.analysis.estimate import EstimatedMove
from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import Skill
from skills_app.queries.estimate import estimator_for
from skills_app.queries.overlaps import dismissed_pairs, pair_of
from skills_app.queries.proposal import Proposal
from skills_app.routers.routers import embedder_for


def estimate_moves(
    proposal: Proposal, assistant: str, edited: Skill
) -> tuple[list[EstimatedMove], list[str]] | None:
    """The moves, and the skills that it is too like. None if there is no catalogue to move in."""
    chosen = proposal.candidate.assistant(assistant)
    if not (chosen and chosen.has(edited.name)):
        return None
    estimator = estimator_for(proposal, assistant, edited.name, embedder_for)
    if estimator is None:
        return None
    # Half-typed sentences are not worth a place in the cache.
    live = Catalogue(skills=tuple(s for s in proposal.live.skills if s.name == edited.name))
    moves, alike = estimator.moves(
        edited, embedder_for(proposal.candidate.catalogue_for(assistant), store_only=live)
    )
    dismissed = dismissed_pairs()
    return moves, [name for name in alike if pair_of(name, edited.name) not in dismissed]
