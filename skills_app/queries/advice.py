"""What the editor can say of a draft before it is compared."""

from collections import OrderedDict
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from threading import Lock

from django.utils import timezone

from skills_app.analysis.advice import advise
from skills_app.analysis.advice.removed import removed_word_advice
from skills_app.analysis.estimate import Estimator
from skills_app.core.catalogue import Catalogue
from skills_app.core.finding import Finding
from skills_app.core.record import digest
from skills_app.core.routing.protocols import Embedder
from skills_app.core.skill import Skill
from skills_app.queries.health import traffic
from skills_app.queries.proposal import Proposal

_RECENT, _MOST_READ = timedelta(days=30), 200
_ESTIMATORS_KEPT = 4

_estimators: OrderedDict[str, Estimator] = OrderedDict()
_building = Lock()


def advice_for(proposal: Proposal, edited: Skill) -> list[Finding]:
    found = list(advise(edited, proposal.candidate.by_name))
    if live := proposal.live.by_name.get(edited.name):
        recent = partial(_recently_said, edited.name)
        found += removed_word_advice(live.definition, edited.definition, recent)
    return found


def estimator_for(
    proposal: Proposal, name: str, embedder: Callable[[Catalogue], Embedder | None]
) -> Estimator | None:
    """Against the rest of the change, with this skill as it is live. None if there is no rest."""
    others = [skill for skill in proposal.candidate.skills if skill.name != name]
    live = [skill for skill in proposal.live.skills if skill.name == name]
    base = proposal.candidate.replace(skills=(*others, *live))
    if not base.skills:
        return None
    key = digest([name, base.digest, proposal.fingerprint.cases])
    if estimator := _estimators.get(key):
        return estimator
    # The first one embeds every case, which two requests should not both do.
    with _building:
        if key not in _estimators:
            _estimators[key] = Estimator(base, name, proposal.cases(), embedder(base))
        if len(_estimators) > _ESTIMATORS_KEPT:
            _estimators.popitem(last=False)
        return _estimators[key]


def _recently_said(name: str) -> list[str]:
    newest = traffic(timezone.now() - _RECENT).filter(skill=name).order_by("-time")[:_MOST_READ]
    return [each.conversation.latest for each in newest.values_list("exchange", flat=True)]
