"""Likeness by spelling: the cosine of character n-grams, with rare ones weighing most."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
import regex

from skills_app.core.text import fold

_RUNS = regex.compile(r"(\p{Han}+)|([^\W_\p{Han}]+)")
_DIGITS = str.maketrans("123456789", "0" * 9)
_CHINESE_SIZES = (1, 2, 3)
_OTHER_SIZES = (4, 5)


class GramSpace:
    """The n-grams by which texts are compared, and their weights.

    Weights come from the texts that speak `for_skills`. The `others` only add n-grams.
    """

    def __init__(self, for_skills: Sequence[str], others: Sequence[str]) -> None:
        self._texts = len(for_skills)
        self._frequency = Counter(chain.from_iterable(map(_count_grams, for_skills)))
        known = dict.fromkeys(chain(self._frequency, *map(_count_grams, others)))
        self._columns = {gram: column for column, gram in enumerate(known)}

    def vectors(self, texts: Sequence[str]) -> Any:
        """A sparse row for each text. Unknown n-grams have no column, but add to its length."""
        from scipy.sparse import csr_array

        counted = [_count_grams(text) for text in texts]
        grams = list(chain.from_iterable(counted))
        rows = np.repeat(np.arange(len(texts)), [len(each) for each in counted])
        counts = np.fromiter(chain.from_iterable(each.values() for each in counted), float)
        frequency = np.array([self._frequency.get(gram, 0) for gram in grams], float)
        weights = (1 + np.log(counts)) * (1 + np.log((1 + self._texts) / (1 + frequency)))
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        columns = np.array([self._columns.get(gram, -1) for gram in grams], int)
        known = columns >= 0
        shape = len(texts), len(self._columns)
        starts = np.searchsorted(rows[known], np.arange(len(texts) + 1))
        return csr_array((weights[known], columns[known], starts), shape=shape)


@lru_cache(maxsize=4096)
def _count_grams(text: str) -> Counter[str]:
    # Which number was said tells nothing about the skill, though its shape may.
    runs = _RUNS.findall(fold(text).translate(_DIGITS))
    grams = [f"{first} {second}" for (_, first), (_, second) in pairwise(runs) if first and second]
    for chinese, word in runs:
        run, sizes = (chinese, _CHINESE_SIZES) if chinese else (f" {word} ", _OTHER_SIZES)
        grams += [run[at : at + size] for size in sizes for at in range(len(run) - size + 1)]
    return Counter(grams)
