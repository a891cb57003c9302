"""Facts about text that hold for English and Chinese alike."""

import unicodedata

import regex

_HAN = regex.compile(r"\p{Han}")
_NOT_WORD = regex.compile(r"[^\p{L}\p{N}]+")


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def storable(text: str) -> str:
    """JSON can carry half an emoji, which tokenizers and databases refuse."""
    return text.encode(errors="replace").decode()


def fold(text: str) -> str:
    """The same for spellings that differ only in case or character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def gist(text: str) -> str:
    """The same for messages that differ only in case, width, spacing or punctuation."""
    return _NOT_WORD.sub("", fold(text)) or text.strip()
