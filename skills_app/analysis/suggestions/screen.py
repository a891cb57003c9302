"""A quick estimate of which edits are worth a full trial.

Routing every case among every skill takes seconds. So each edit is scored among the nearest
skills, on the nearest cases, and only the shift in the skill's own score is carried over.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from skills_app.analysis.suggestions.edits import Edit
from skills_app.analysis.suggestions.tryout import Trial, reworded
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.routing.shortlist import Ranking
from skills_app.core.routing.similarity import Scores
from skills_app.core.skill import Wording

_OWN_CASES = 60
_OTHER_CASES = 60
_NEIGHBOURS = 6
_MOST_EDITS = 4
_KEPT_AFTER_FIRST_ROUND = 12
# A case won by this much counts as about three quarters won, since the next one may differ.
_SOFTNESS = 0.03
# In cases. A line that earns less is clutter.
_LEAST_GAIN = 0.25
# The edits were drawn from the skill's own cases, which flatters them there and nowhere else.
_OTHERS_WEIGHT = 1.5
_MUST_PASS_WEIGHT = 3
# However narrowly a case breaks, a reviewer has to accept it.
_BREAK_COST = 0.75
# A case that would go wrong anyway is still better not taken.
_WRONG_ANYWAY_WEIGHT = 0.2


def promising_wordings(trial: Trial, edits: Sequence[Edit]) -> list[Wording]:
    """Wordings worth a full trial. Each adds to the last the edit that gains most."""
    if not edits:
        return []
    screen, wording = _Screen(trial), trial.bench.wording
    reached, found = screen.worth(wording), list[Wording]()
    while edits and len(found) < _MOST_EDITS:
        worths = {edit: screen.worth(edit.applied_to(wording)) for edit in edits}
        best, *rest = sorted(edits, key=lambda edit: -worths[edit])
        if worths[best] - reached < _LEAST_GAIN:
            break
        wording, reached = best.applied_to(wording), worths[best]
        found.append(wording)
        edits = [edit for edit in rest if edit.goes_with(best)][:_KEPT_AFTER_FIRST_ROUND]
    return found


class _Screen:
    def __init__(self, trial: Trial) -> None:
        self._bench = bench = trial.bench
        self._cases = cases = _nearest_cases(trial)
        settings = bench.catalogue.router.replace(top_k=0, group_first=False)
        whole = bench.catalogue.replace(router=settings)
        rankings = self._rank(whole)
        rivals = [next((c for c in r.shortlist if c.name != bench.name), None) for r in rankings]
        rivals = [c if c and (c.score or 0) >= settings.min_score else None for c in rivals]
        nearest = Counter(rival.name for rival in rivals if rival).most_common(_NEIGHBOURS)
        names = [bench.name, *(name for name, _ in nearest)]
        self._small = whole.replace(skills=tuple(whole.by_name[name] for name in names))
        bars = np.array([rival.score if rival else settings.min_score for rival in rivals])
        self._leads = self._scores(rankings) - bars
        self._offsets = self._leads - self._scores(self._rank(self._small))
        self._weights = np.array(
            [
                _weight(case, bench.name, rival.name if rival else "")
                for case, rival in zip(cases, rivals, strict=True)
            ]
        )

    def worth(self, wording: Wording) -> float:
        self._bench.tick()
        rankings = self._rank(reworded(self._small, self._bench.name, wording))
        leads = self._scores(rankings) + self._offsets
        is_broken = (self._weights * self._leads > 0) & (self._weights * leads < 0)
        shares = 1 / (1 + np.exp(-leads / _SOFTNESS))
        return float(self._weights @ shares - _BREAK_COST * np.abs(self._weights) @ is_broken)

    def _rank(self, catalogue: Catalogue) -> list[Ranking]:
        return self._bench.router_for(catalogue).rank([case.conversation for case in self._cases])

    def _scores(self, rankings: Sequence[Ranking]) -> Scores:
        name = self._bench.name
        return np.array([c.score or 0 for r in rankings for c in r.shortlist if c.name == name])


def _weight(case: Case, name: str, rival: str) -> float:
    """What it is worth if the skill gets this case."""
    weight = _MUST_PASS_WEIGHT if case.must_pass else 1
    if name in case.skills:
        return weight
    is_right_otherwise = rival in case.skills if case.skills else not rival
    return -weight * _OTHERS_WEIGHT if is_right_otherwise else -_WRONG_ANYWAY_WEIGHT


def _nearest_cases(trial: Trial) -> list[Case]:
    name, own, others = trial.bench.name, [], []
    for case, ranking in zip(trial.cases, trial.rankings, strict=True):
        scores = {c.name: c.score or 0 for c in (*ranking.shortlist, *ranking.missed)}
        lead = scores.pop(name, -1) - max(scores.values(), default=0)
        if name in case.skills:
            own.append((lead, case))
        elif lead > -1:
            others.append((-lead, case))
    return [
        case
        for cases, most in ((own, _OWN_CASES), (others, _OTHER_CASES))
        for _, case in sorted(cases, key=lambda pair: pair[0])[:most]
    ]
