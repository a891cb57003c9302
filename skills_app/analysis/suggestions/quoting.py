"""What wording may take from cases: common words, and nothing that could point to a person."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from skills_app.analysis.masking import mask
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.origins.words import stem
from skills_app.core.text import fold, gist, has_chinese

# Takes the place of what was withheld, and ends a phrase as punctuation does.
GAP = "…"

_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+(?:['’][a-z]+)?")
_NAME = r"[^\W\d\p{Han}][^\W\p{Han}]*"
_PERSONAL = regex.compile(
    "|".join(
        (
            # Anything with a digit, an address on the net, or a part that was masked.
            r"(?<![!-~•])[!-~•]*?(?:\d|[@•]|://|\w\.[a-z]{2})[!-~•]*",
            r"\d+|[零〇幺一二三四五六七八九]{4,}",
            rf"\b(?:name is|name['’]s|named|called|mrs?\.?|ms\.?|dr\.?) {_NAME}(?: {_NAME})?",
            rf"\b{_NAME} (?:street|road|avenue|lane|crescent)\b",
            r"(?:我叫|我姓|姓名|名字|收件人|收货人|联系人)[是叫为:：]?\p{Han}{1,3}",
            r"\p{Han}{1,3}(?:先生|女士|小姐)",
            r"\p{Han}{2,3}(?:省|市|县|区|镇|村|路|街)",
        )
    ),
    regex.IGNORECASE,
)
_CAPITALISED = regex.compile(r"(?<=[\w,;:(\"“'‘] *)(?<![\p{Ll}\p{Lu}])\p{Lu}\p{Ll}+")
# This many words in a row, or twice as many Chinese characters, are a quotation.
_QUOTATION = 6


def words_of(text: str) -> list[str]:
    """A Chinese character counts as a word."""
    return _WORD.findall(fold(text).replace("’", "'"))


def terms_of(text: str) -> set[str]:
    """Stems, and pairs of Chinese characters."""
    words = words_of(text)
    pairs = {a + b for a, b in pairwise(words) if has_chinese(a) and has_chinese(b)}
    return pairs | {stem(word) for word in words if not has_chinese(word)}


class Quoting:
    def __init__(self, catalogue: Catalogue, cases: Sequence[Case]) -> None:
        self._published = "\n".join(
            f"{skill.name.replace('_', ' ')} {skill.definition.description}"
            for skill in catalogue.skills
        )
        self._own_terms = terms_of(self._published)
        self._values = {c.message: _free_values(c, catalogue) for c in cases if c.params}
        self.messages = list({gist(case.message): case.message for case in cases}.values())
        examples = (each.user for skill in catalogue.skills for each in skill.definition.examples)
        cleared = [self.cleared(message) for message in self.messages]
        self._said = Counter(term for text in (*cleared, *examples) for term in terms_of(text))
        self._withheld = {term for text in self.messages for term in terms_of(text)}
        self._withheld -= {term for text in cleared for term in terms_of(text)} | self._own_terms
        self._gists = set(map(gist, self.messages))
        self._runs = {run for text in self.messages for run in _runs(text)}
        self._runs -= set(_runs(self._published))

    def cleared(self, message: str) -> str:
        """The message without numbers, addresses, names, and the details that it expects."""
        text = mask(message)
        for value in self._values.get(message, ()):
            text = regex.sub(regex.escape(value), GAP, text, flags=regex.IGNORECASE)
        return _CAPITALISED.sub(
            lambda word: word[0] if terms_of(word[0]) <= self._own_terms else GAP,
            _PERSONAL.sub(f" {GAP} ", text),
        )

    def is_common(self, term: str) -> bool:
        """A word that only one customer has used may be a name, whatever it looks like."""
        return term in self._own_terms or self._said[term] > 1

    def is_a_case(self, text: str) -> bool:
        return gist(text) in self._gists

    def allows(self, line: str) -> bool:
        """Whether a line that a model wrote pastes no case, and holds nothing personal."""
        is_pasted = self.is_a_case(line) or not self._runs.isdisjoint(_runs(line))
        said = gist(line)
        is_pasted |= any(each in said for each in self._gists if 2 * len(each) > len(said))
        # A pair of Chinese characters can span two innocent words.
        withheld = {term for term in terms_of(line) & self._withheld if not has_chinese(term)}
        figures = [each for each in regex.findall(r"\d{3,}", line) if each not in self._published]
        values = (v for each in self._values.values() for v in each if has_chinese(v))
        return not (
            is_pasted
            or withheld
            or figures
            or mask(line) != line
            or regex.search(r"[@•…]|://|www\.", line)
            or any(value in line and value not in self._published for value in values)
        )


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words, size = words_of(text), _QUOTATION * (1 + has_chinese(text))
    return (tuple(words[at : at + size]) for at in range(len(words) - size + 1))


def _free_values(case: Case, catalogue: Catalogue) -> list[str]:
    """A choice from a skill's own list says nothing about the customer."""
    skills = (catalogue.by_name[name] for name in case.skills if name in catalogue.by_name)
    listed = {n for s in skills for n, spec in s.definition.properties.items() if "enum" in spec}
    return list(_texts(v for name, v in (case.params or {}).items() if name not in listed))


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, dict | list):
            yield from _texts(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str) and len(value) > 1:
            yield value
