"""Whether an assistant needs the embedder that reads many languages."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from skills_app.core.catalogue import NO_EMBEDDER, Catalogue
from skills_app.core.embedders import ACCURATE_ENGLISH, QUICK_ENGLISH

_SAMPLE = 200
_LONGEST_READ = 300
# A stray foreign message does not make up for the English accuracy that would be lost.
_LEAST_SHARE = 0.1
# A short text, such as "yes" or an order number, could be in any language.
_ODDS_AGAINST_ENGLISH = 25


def needs_many_languages(catalogue: Catalogue, messages: Sequence[str]) -> bool:
    """Whether its descriptions or test messages are not English, and its embedder reads no other.

    An embedder that an engineer has named is taken to suit them.
    """
    if catalogue.router.embedder not in (QUICK_ENGLISH, ACCURATE_ENGLISH, NO_EMBEDDER):
        return False
    descriptions = [skill.definition.wording.summary for skill in catalogue.skills]
    return _are_foreign(descriptions) or _are_foreign(messages)


def _are_foreign(texts: Sequence[str]) -> bool:
    sample = texts[:: 1 + len(texts) // _SAMPLE]
    return bool(sample) and sum(map(_is_foreign, sample)) >= _LEAST_SHARE * len(sample)


def _is_foreign(text: str) -> bool:
    chances = dict(_identifier().rank(text[:_LONGEST_READ]))
    # Its code for text in no language.
    chances.pop("zxx", None)
    return bool(max(chances.values()) > _ODDS_AGAINST_ENGLISH * chances["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
