"""One system prompt from the many that an assistant sent, without what is a customer's own."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from skills_app.analysis.masking import stand_ins

# In place of words that differ from one conversation to the next.
GAP = "[…]"

# Words belong to the prompt when this share of conversations has them.
_USUAL = 0.9
# Prompts that share less of their words are for different jobs, such as writing a summary.
_ALIKE = 0.5
_HAN = "\u3400-\u9fff"
# A Chinese character, or a word with whatever joins its parts, as in a date or an address.
_WORD = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+(?:[-:/.@'][^\W{_HAN}]+)*")
_GAPS = re.compile(rf"{re.escape(GAP)}(?:[ ,]*{re.escape(GAP)})+")


class SentPrompt(NamedTuple):
    text: str
    today: date | None
    # Empty if the customer was not named.
    customer: str


class CommonPrompt(NamedTuple):
    text: str = ""
    # Something in it was left out or made up, so it is not word for word what was sent.
    is_altered: bool = False


def common_prompt(sent: Sequence[SentPrompt]) -> CommonPrompt:
    """The newest of the usual prompt, given one for each customer or conversation, newest first.

    Its own date stays. Any other words that vary become a gap.
    """
    if not sent:
        return CommonPrompt()
    alike = _largest_family(sent)
    newest, least = alike[0], _USUAL * len(alike)
    lines = Counter(line for each in alike for line in set(each.text.split("\n")))
    words = Counter(
        word
        for each in alike
        for word in _words(" ".join(x for x in each.text.split("\n") if lines[x] < least))
    )
    kept = {word for word, seen in words.items() if seen >= least} | _spellings(newest.today)
    # Only different customers can show that a name or a number is the company's own.
    is_shared = len({each.customer for each in alike} - {""}) > 1

    def cleaned(line: str) -> str:
        if lines[line] >= least:
            return line
        return _GAPS.sub(GAP, _WORD.sub(lambda word: word[0] if word[0] in kept else GAP, line))

    text = "\n".join(map(cleaned, newest.text.split("\n")))
    if not is_shared:
        text = stand_ins(_WORD.sub(lambda w: GAP if w[0] == newest.customer else w[0], text))
    return CommonPrompt(text, text != newest.text)


def _largest_family(sent: Sequence[SentPrompt]) -> list[SentPrompt]:
    """A long part about the customer may hide a likeness, so a shared first line counts too."""
    read = [(each, _words(each.text), each.text.partition("\n")[0]) for each in sent]
    families = (
        [
            each
            for each, theirs, opening in read
            if opening == first or len(own & theirs) >= _ALIKE * min(len(own), len(theirs))
        ]
        for _each, own, first in read
    )
    largest = max(families, key=len)
    # With no usual prompt, one customer's must not pass for it.
    return largest if 2 * len(largest) > len(sent) else list(sent)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def _spellings(day: date | None) -> set[str]:
    if day is None:
        return set()
    forms = f"{day:%Y-%m-%d %Y/%m/%d %d/%m/%Y %m/%d/%Y %d.%m.%Y %A %a %B %b %Y %m %d}"
    return {*forms.split(), str(day.day), str(day.month)}
