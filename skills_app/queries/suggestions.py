"""Whether suggested wording still fits the change that it was made for."""

from enum import Enum, auto

from skills_app.analysis.reading import reading_digest
from skills_app.analysis.suggestions.suggest import WordingSuggestion
from skills_app.queries.proposal import Proposal


class Fit(Enum):
    CURRENT = auto()
    # The draft holds the suggested wording.
    ACCEPTED = auto()
    # The skill has been edited in some other way, or taken out.
    SKILL_EDITED = auto()
    # The skill is as it was, but other skills or the router's settings are not.
    REST_CHANGED = auto()

    @property
    def is_stale(self) -> bool:
        return self in (Fit.SKILL_EDITED, Fit.REST_CHANGED)


def fit_of(suggestion: WordingSuggestion, proposal: Proposal, assistant: str, name: str) -> Fit:
    """How a suggestion for this skill stands now. Once its change is closed, nothing dates it."""
    if not proposal.change.is_open:
        return Fit.CURRENT
    catalogue = proposal.candidate.catalogue_for(assistant)
    skill = catalogue.by_name.get(name)
    now = skill.definition.digest if skill else None
    if now == suggestion.base.digest:
        is_same = reading_digest(catalogue) == suggestion.catalogue
        return Fit.CURRENT if is_same else Fit.REST_CHANGED
    return Fit.ACCEPTED if now == suggestion.definition.digest else Fit.SKILL_EDITED
