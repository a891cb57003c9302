"""The estimator for a skill that is being edited, kept between keystrokes."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Lock

from skills_app.analysis.estimate import Estimator
from skills_app.core.catalogue import Catalogue
from skills_app.core.record import digest
from skills_app.core.routing.protocols import Embedder
from skills_app.queries.proposal import Proposal
from skills_app.queries.study_cases import cases_of

_ESTIMATORS_KEPT = 4

_estimators: OrderedDict[str, Estimator] = OrderedDict()
_building = Lock()


def estimator_for(
    proposal: Proposal, assistant: str, name: str, embedder: Callable[[Catalogue], Embedder | None]
) -> Estimator | None:
    """Sets this skill, as it is live, against the assistant's others. None with no skills."""
    catalogue = proposal.candidate.catalogue_for(assistant)
    others = [skill for skill in catalogue.skills if skill.name != name]
    live = [skill for skill in proposal.live.skills if skill.name == name]
    base = catalogue.replace(skills=(*others, *live))
    if not base.skills:
        return None
    key = digest([name, base.setup_digest, proposal.fingerprint.cases])
    if estimator := _estimators.get(key):
        return estimator
    # The first one embeds every case, which two requests should not both do.
    with _building:
        if key not in _estimators:
            _estimators[key] = Estimator(base, name, cases_of(proposal, assistant), embedder(base))
        if len(_estimators) > _ESTIMATORS_KEPT:
            _estimators.popitem(last=False)
        return _estimators[key]
