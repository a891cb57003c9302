"""Words that an edit takes out, though customers use them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import regex

from skills_app.core.finding import Finding
from skills_app.core.origins.words import FILLERS, stem, stems
from skills_app.core.skill import Definition
from skills_app.core.text import fold, has_chinese

_TERM = regex.compile(r"(?<![\p{Latin}'])\p{Latin}{3,}|\p{Han}{2}")
_COMMON = FILLERS | stems(
    "what when where which who how can could would will not but about there their them they any"
    " all get got want need customer user ask show"
)
_LEAST_SAID, _MOST_NAMED = 2, 3


def removed_word_advice(
    before: Definition, after: Definition, recent: Callable[[], Iterable[str]]
) -> Iterator[Finding]:
    """Warns of removed words that customers use. `recent` fetches what they said, if needed."""
    old, new = (_terms(_speaking_for(each)) for each in (before, after))
    removed = {key: word for key, word in old.items() if key not in new}
    if not removed:
        return
    said = Counter(key for text in recent() for key in _terms(text) if key in removed)
    named: list[str] = []
    for key, count in said.most_common():
        # Chinese pairs overlap, so one word would otherwise be named several times.
        repeats = has_chinese(key) and set(key) & set("".join(named))
        if count >= _LEAST_SAID and len(named) < _MOST_NAMED and not repeats:
            named.append(key)
            yield Finding.of("removed_word", word=removed[key], count=count)


def _speaking_for(definition: Definition) -> str:
    wording = definition.wording
    return "\n".join([wording.summary, *wording.use_when, *(e.user for e in definition.examples)])


def _terms(text: str) -> dict[str, str]:
    """Each stem, with a word that has it."""
    words = _TERM.findall(fold(text), overlapped=True)
    return {
        stem(word): word
        for word in words
        if stem(word) not in _COMMON and not (has_chinese(word) and FILLERS.intersection(word))
    }
