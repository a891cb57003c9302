"""What can be said of live traffic, which has no labels: rates, and how sure they are."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from skills_app.analysis.evaluation.result import Rate
from skills_app.core.routing.grams import GramSpace

_Z = 1.96
# Strict, because every skill is tested, and tested again as traffic arrives.
_ALERT_P = 0.001
_ALERT_LOSS = 0.3
_ALIKE = 0.25


def interval(rate: Rate) -> tuple[float, float]:
    """Wilson's 95% interval, which holds for few cases and for rates near 0 or 1."""
    if not rate.of:
        return 0.0, 1.0
    middle = (rate.count + _Z**2 / 2) / (rate.of + _Z**2)
    reach = _Z * sqrt(rate.count * (rate.of - rate.count) / rate.of + _Z**2 / 4) / (rate.of + _Z**2)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def chance_of_difference(a: Rate, b: Rate) -> float:
    """The p-value of Fisher's exact test."""
    from scipy.stats import fisher_exact

    return float(fisher_exact([[rate.count, rate.of - rate.count] for rate in (a, b)]).pvalue)


def has_dropped(before: Rate, after: Rate) -> bool:
    if not before.share or after.share is None or after.share > before.share * (1 - _ALERT_LOSS):
        return False
    return chance_of_difference(before, after) < _ALERT_P


def group_messages(texts: Sequence[str], most: int) -> list[list[int]]:
    """The places of texts that are worded alike, largest group first, each led by its centre."""
    if not texts:
        return []
    vectors = GramSpace(texts, []).vectors(texts)
    alike = (vectors @ vectors.T).toarray() >= _ALIKE
    groups: list[list[int]] = []
    while len(groups) < most:
        centre = int(alike.sum(axis=1).argmax())
        members = np.flatnonzero(alike[centre])
        if len(members) < 2:
            break
        groups.append(sorted(members.tolist(), key=lambda place: place != centre))
        alike[members, :] = alike[:, members] = False
    return groups
