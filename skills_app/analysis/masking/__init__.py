"""Hiding personal data, or swapping it for made-up data.

That is names, dates of birth, street and e-mail addresses, phone numbers, IBANs, card and identity
numbers, and stated passwords and codes. Pages show a mask. Tests keep stand-ins.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from skills_app.analysis.masking.finding import apart, find_personal
from skills_app.analysis.masking.ids import find_in_id
from skills_app.analysis.masking.kinds import BIRTH, EMAIL, HAN_DIGITS, SPOKEN, WORDS, Found
from skills_app.analysis.masking.reading import Edit, Reading
from skills_app.analysis.masking.values import readings_of, throughout

HIDDEN = "•"

_Change = Callable[[Reading, Found], Iterable[Edit]]


def mask(text: str) -> str:
    """The text with all but a hint of each hidden. Its length is kept, so spans still fit."""
    return str(mask_value(text))


def mask_value(value: Any, beside: Any = None) -> Any:
    """`mask` throughout JSON data. A number that is masked becomes text.

    Its parts are read together, so pass all of a conversation at once, with its messages in a list.
    What is `beside` it is only read, for what it gives away.
    """
    return _changed(value, _hide, beside)


def mask_id(text: str) -> str:
    """`mask` for a conversation's, a customer's or a trace's id."""
    return _changed_id(text, _hide)


def stand_ins(text: str) -> str:
    """The text with each swapped for a made-up one: the same one, however it is spaced."""
    return str(stand_in_value(text))


def stand_in_value(value: Any, beside: Any = None) -> Any:
    """`stand_ins` throughout JSON data. A number stays a number.

    Its parts are read together: given `[messages, details]`, a name that any of them introduces is
    replaced in all. So is one that the data `beside` it introduces.
    """
    return _changed(value, _swap, beside)


def as_tokens(value: Any, token: Callable[[str], str]) -> Any:
    """Text or JSON data, with each swapped for the word that `token` makes of its characters.

    Names, births and streets stay, since support looks for a customer by any spelling of those.
    """
    return _changed(value, partial(_to_token, token), with_names=False)


def id_as_tokens(text: str, token: Callable[[str], str]) -> str:
    """`as_tokens` for what `mask_id` hides."""
    return _changed_id(text, partial(_to_token, token))


def _changed_id(text: str, change: _Change) -> str:
    reading = Reading(text)
    return _edited(reading, apart(reading, find_in_id(reading.plain)), change)


def _to_token(token: Callable[[str], str], reading: Reading, found: Found) -> Iterator[Edit]:
    yield found.places[0], found.places[-1] + 1, f" {token(_spelt(reading, found))} "


def _changed(value: Any, change: _Change, beside: Any = None, *, with_names: bool = True) -> Any:
    def change_all(readings: list[Reading]) -> list[str]:
        found = find_personal(readings, readings_of(beside), with_names=with_names)
        return [_edited(*each, change) for each in zip(readings, found, strict=True)]

    return throughout(value, change_all)


def _edited(reading: Reading, found: Iterable[Found], change: _Change) -> str:
    return reading.edited(edit for each in found for edit in change(reading, each))


def _hide(reading: Reading, found: Found) -> Iterator[Edit]:
    kind, places = found
    if kind is EMAIL:
        places = [at for at in places[1:] if reading.plain[at] != "@"]
    elif kind is WORDS and len(places) > 1 and _spelt(reading, found).isalpha():
        # An initial, to tell two people apart.
        places = places[1:]
    for at in places[: len(places) - kind.hint]:
        yield at, at + 1, HIDDEN * len(reading.as_written(at))


def _swap(reading: Reading, found: Found) -> Iterator[Edit]:
    kind, places = found
    made_up, start, end = kind.stand_in(_spelt(reading, found)), places[0], places[-1] + 1
    if kind is EMAIL:
        yield start, end, made_up
    elif kind in (WORDS, BIRTH):
        word = reading.cased[start:end]
        yield start, end, made_up if word.islower() else _capitalised(made_up, like=word)
    else:
        for at, character in zip(places, made_up, strict=True):
            yield at, at + 1, _written_like(reading.as_written(at), character)


def _spelt(reading: Reading, found: Found) -> str:
    return "".join(reading.plain[at] for at in found.places).translate(SPOKEN)


def _capitalised(made_up: str, like: str) -> str:
    return made_up.upper() if like.isupper() else made_up.capitalize()


def _written_like(original: str, character: str) -> str:
    if len(original) == 1 and character.isdigit():
        if ord(original) in SPOKEN:
            return HAN_DIGITS[int(character)]
        if original.isdecimal():
            return chr(ord(original) - unicodedata.decimal(original) + int(character))
    return character if original.islower() else character.upper()
