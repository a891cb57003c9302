"""What pages say of how well an assistant's tests stand for it."""

from typing import NamedTuple

from skills_app.analysis.agreement import MOST_REPLAYED, Agreement
from skills_app.core.catalogue import Way
from skills_app.models import Change, Study
from skills_app.queries.agreement import (
    agreement_under,
    as_set_up,
    studies_of,
    turns_stored,
    way_in_traffic,
)
from skills_app.queries.catalogue import live_edition
from skills_app.queries.studies import AGREEMENT
from skills_app.web.display.assistants import label_of

# Below this share, a comparison says little about the assistant.
_ENOUGH = 0.8


class AgreementNote(NamedTuple):
    """For `parts/agreement.html`."""

    label: str
    found: Agreement | None
    # The latest, which may be under way or have failed.
    study: Study | None
    # Its result, if the model left some decisions unanswered.
    unanswered: Agreement | None
    has_decisions: bool
    # The most model calls that measuring would make.
    calls: int
    # The way that its conversations show, when it is set up with the other.
    contradiction: Way | None

    @property
    def is_low(self) -> bool:
        if self.found is None:
            return False
        return min(self.found.share, _or_all(self.found.with_a_skill.share)) < _ENOUGH


def agreement_note(assistant: str, change: Change | None = None) -> AgreementNote | None:
    """Under live's set-up, or an open change's. None for an assistant that is not there."""
    tested = as_set_up(assistant, change if change and change.is_open else None)
    if tested is None:
        return None
    turns = turns_stored(assistant)
    shown, study = way_in_traffic(assistant) if turns else None, studies_of(tested).first()
    last = AGREEMENT.result_of(study) if study else None
    return AgreementNote(
        label=label_of(tested),
        found=agreement_under(tested),
        study=study,
        unanswered=last if last and last.error else None,
        has_decisions=turns > 0 and (tested.way, shown) != ("tools", "route"),
        calls=min(turns, MOST_REPLAYED) if tested.router.model else 0,
        contradiction=shown if shown != tested.way else None,
    )


def assistant_labels() -> dict[str, str]:
    """By name. Empty while there is one assistant, which then needs no naming."""
    assistants = live_edition().assistants
    return {each.name: label_of(each) for each in assistants} if len(assistants) > 1 else {}


def _or_all(share: float | None) -> float:
    return 1.0 if share is None else share
