"""What a skill's failing messages are about: groups of like ones, each named by a few nouns."""

from collections.abc import Sequence, Set

import numpy as np

from skills_app.analysis.suggestions.phrases import Phrases, Topic, distinct
from skills_app.analysis.suggestions.quoting import terms_of
from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.protocols import Embedder
from skills_app.core.routing.similarity import LONGEST_READ, Scores

_GROUPS = 5
_TOPICS = 4
_MESSAGES = 100
# A topic should suit the skill's other messages too, though less than its own group.
_WHOLE_WEIGHT = 0.5
# Next to the best topic of its group. One that fits less is a stray word.
_LEAST_FIT = 0.5


def topics_of(
    failing: Sequence[str],
    own: Sequence[str],
    phrases: Phrases,
    embedder: Embedder | None,
    taken: Set[str],
) -> list[list[Topic]]:
    """The largest group first. No topic consists of `taken` terms, or is named twice."""
    failing, own = failing[:_MESSAGES], own[:_MESSAGES]
    found = [[t for t in phrases.topics(m) if not terms_of(t.phrase) <= taken] for m in failing]
    texts = [*failing, *own, *(topic.phrase for each in found for topic in each)]
    vectors = _vectors(list(dict.fromkeys(texts)), embedder)
    whole = _WHOLE_WEIGHT * np.mean([vectors[message] for message in own or failing], axis=0)
    named: list[list[Topic]] = []
    for group in _groups(np.array([vectors[message] for message in failing])):
        centre = whole + np.mean([vectors[failing[at]] for at in group], axis=0)
        fits = {topic: float(vectors[topic.phrase] @ centre) for at in group for topic in found[at]}
        least = _LEAST_FIT * max(fits.values(), default=0)
        ranked = sorted((t for t in fits if fits[t] >= least), key=lambda t: (-fits[t], t))
        said = {topic.phrase for each in named for topic in each}
        topics = [topic for topic in distinct(ranked)[:_TOPICS] if topic.phrase not in said]
        # A lone topic does not deserve a line of its own.
        short = next((each for each in named if len(each) < _TOPICS), None)
        if short and len(topics) == 1:
            short += topics
        elif topics:
            named.append(topics)
    return named


def _vectors(texts: list[str], embedder: Embedder | None) -> dict[str, Scores]:
    """By meaning if the encoder reads them all, and otherwise by spelling."""
    read = [text[:LONGEST_READ] for text in texts]
    if embedder and all(map(embedder.reads, read)):
        rows = embedder.embed(read).astype(float)
    else:
        rows = GramSpace(read, []).vectors(read).astype(np.float32).toarray()
    return dict(zip(texts, rows, strict=True))


def _groups(vectors: Scores) -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) <= _GROUPS:
        return [[at] for at in range(len(vectors))]
    labels = fcluster(linkage(vectors, "ward"), _GROUPS, "maxclust")
    groups = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    return sorted(groups, key=len, reverse=True)
