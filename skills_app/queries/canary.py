"""How the release on trial is faring beside the live one."""

from datetime import datetime
from typing import NamedTuple

from skills_app.analysis.evaluation.result import Rate
from skills_app.core.catalogue import Catalogue
from skills_app.models import Release
from skills_app.queries.catalogue import catalogue_of
from skills_app.queries.deployments import first_served, running_canary
from skills_app.queries.health import Figures, Traffic


class ServedRelease(NamedTuple):
    release: Release
    catalogue: Catalogue
    figures: Figures
    # Of its messages, those that went to each skill of either release.
    shares: dict[str, Rate]


class TrialSummary(NamedTuple):
    # The conversations in 100 that get the release on trial.
    share: int
    since: datetime
    live: ServedRelease
    canary: ServedRelease
    # Turns that named no release.
    unplaced: int


def trial_summary(assistant: str) -> TrialSummary | None:
    """The assistant's traffic on each release since the trial began, if one is running."""
    trial = running_canary()
    if trial is None or trial.canary is None:
        return None
    since, _previous = first_served(trial.canary)
    names = (
        catalogue_of(trial.release, assistant).by_name
        | catalogue_of(trial.canary, assistant).by_name
    )

    def served(release: Release) -> ServedRelease:
        own = Traffic(since, release_number=release.number, assistant=assistant)
        return ServedRelease(
            release, catalogue_of(release, assistant), own.figures(), own.shares(names)
        )

    unplaced = Traffic(since, release_number=0, assistant=assistant).figures().turns
    return TrialSummary(trial.share, since, served(trial.release), served(trial.canary), unplaced)
