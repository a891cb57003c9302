"""Names that every target accepts."""

import re
import unicodedata

from anyascii import anyascii

from skills_app.core.lint.errors import is_valid_name
from skills_app.core.record import digest

_LONGEST = 64


def machine_name(name: str) -> str:
    """A valid name stays as it is. `orders.get` becomes `orders_get`, and 查询订单 its pinyin."""
    if is_valid_name(name):
        return name
    name = unicodedata.normalize("NFKC", name)
    spelt = "".join(c if c.isascii() or not c.isalpha() else _spell(c) for c in name[:500])
    plain = re.sub(r"[^a-zA-Z0-9-]+", "_", spelt).strip("_")
    plain = plain.lower() if " " in name else plain
    if is_valid_name(plain):
        return plain
    return f"{plain[: _LONGEST - 9] or 'skill'}_{digest(name)[-8:]}"


def folder_name(name: str) -> str:
    """The name of a skill's folder.

    SKILL.md allows only lowercase letters, digits and single inner hyphens.
    """
    words = re.findall(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+", name)
    return "-".join(words).lower()[:_LONGEST].rstrip("-") or "skill"


def _spell(letter: str) -> str:
    """A Chinese character is a syllable, and so a word of its own."""
    return f" {anyascii(letter).lower()} " if "\u3400" <= letter <= "\u9fff" else anyascii(letter)
