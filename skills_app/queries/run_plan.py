"""What a comparison of a change would do for each assistant."""

from collections.abc import Mapping

from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.models.runs import Effect
from skills_app.queries.proposal import Proposal


def effects_of(proposal: Proposal) -> dict[str, Effect]:
    """By the name of each assistant that live has, or that the change adds."""
    names = proposal.live.catalogues | proposal.candidate.catalogues
    return {name: _effect(proposal, name) for name in names}


def compared_arms(proposal: Proposal, assistant: str) -> tuple[Catalogue, Catalogue]:
    """An assistant that is new, or is removed, has only one side, and is set beside itself."""
    live, candidate = (e.catalogues.get(assistant) for e in (proposal.live, proposal.candidate))
    a, b = proposal.arms(assistant)
    return live or b, candidate or a


def tested_arms(proposal: Proposal) -> list[tuple[Catalogue, Catalogue]]:
    """The arms of each assistant that test messages would be sent through."""
    effects = effects_of(proposal)
    return [compared_arms(proposal, name) for name in effects if effects[name].is_tested]


def cases_for(a: Catalogue, b: Catalogue, cases: Mapping[int, Case]) -> dict[int, Case]:
    """Those that apply in either arm, so that taking a skill away shows as what it breaks."""
    return {pk: case for pk, case in cases.items() if case.applies_to(a) or case.applies_to(b)}


def _effect(proposal: Proposal, assistant: str) -> Effect:
    if assistant not in proposal.live.catalogues:
        return Effect.ADDED
    if assistant not in proposal.candidate.catalogues:
        return Effect.REMOVED
    a, b = proposal.arms(assistant)
    edited = (case for edit in proposal.case_edits for case in (edit.before, edit.after) if case)
    if a.setup_digest != b.setup_digest or any(case.applies_to(b) for case in edited):
        return Effect.CHANGED
    return Effect.UNTOUCHED
