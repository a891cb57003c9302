"""Compiling the patterns for names and streets on first use, since it takes a third of a second."""

from functools import cache

import regex


@cache
def compiled(patterns: tuple[str, ...]) -> list[regex.Pattern[str]]:
    return [regex.compile(pattern, regex.V1) for pattern in patterns]
