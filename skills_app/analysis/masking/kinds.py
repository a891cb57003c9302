"""The kinds of personal data: how much of each a mask shows, and what stands in for it."""

import hashlib
from collections.abc import Callable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from stdnum import iban, luhn
from stdnum.iso7064 import mod_11_2

# Each kind has only this many stand-ins. Phone numbers are few enough to try them all, so a
# one-to-one swap could be undone; this way millions of originals share each stand-in.
_STAND_INS = 1000
HAN_DIGITS = "零一二三四五六七八九"
SPOKEN = str.maketrans(HAN_DIGITS + "〇幺", "012345678901")

# Joined, these read as a given name, a family name or a place, so a word needs no telling which.
_HEADS = "al bram cor dal el fen gar hal ives jor kel lor mar nor os pen quen ros sel tam"
_TAILS = "bry dric vane wyn mere lith rick sett thia vard nix dell"
_NAMES = [head + tail for tail in _TAILS.split() for head in _HEADS.split()]
_HAN_NAMES = "林江方安宁华文云高白金石田叶夏秋"


class Kind(NamedTuple):
    # How many of its last characters a mask shows.
    hint: int
    # Given its characters and a number below `_STAND_INS`, made-up ones.
    make_up: Callable[[str, int], str]
    # Told by the words around it, so it has to be remembered to be known where it comes again.
    needs_context: bool = False

    def stand_in(self, original: str) -> str:
        digest = hashlib.sha256(original.encode(errors="replace")).digest()
        return self.make_up(original, int.from_bytes(digest) % _STAND_INS)


class Found(NamedTuple):
    kind: Kind
    # Where its characters are, without any that only space it or that give its country.
    places: Sequence[int]


def _north_american(_: str, number: int) -> str:
    area = (201, 202, 205, 206, 207, 208, 212, 213, 214, 215)[number // 100]
    return f"{area}55501{number % 100:02}"


def _british(digits: str, number: int) -> str:
    return f"{'7700900' if digits[0] == '7' else '2079460'}{number:03}".rjust(len(digits), "2")


def _other_phone(digits: str, number: int) -> str:
    return f"{number:03}".rjust(len(digits), "5")


def _card(digits: str, number: int) -> str:
    body = digits[0] + f"{number:03}".rjust(len(digits) - 2, "0")
    return body + luhn.calc_check_digit(body)


def _iban(characters: str, number: int) -> str:
    country, account = characters[:2], _scrambled(characters[4:], number)
    return country + iban.calc_check_digits(f"{country}00{account}") + account


def _resident_id(_: str, number: int) -> str:
    # No county has the code 110000.
    body = f"11000019900101{number:03}"
    return body + mod_11_2.calc_check_digit(body).lower()


def _scrambled(characters: str, number: int) -> str:
    """A digit for a digit, and a letter for anything else. No 0, which JSON forbids in front."""
    noise = hashlib.shake_128(str(number).encode()).digest(len(characters))
    choices = ("123456789" if each.isdigit() else ascii_lowercase for each in characters)
    others = (some.replace(each, "") for some, each in zip(choices, characters, strict=True))
    return "".join(some[byte % len(some)] for some, byte in zip(others, noise, strict=True))


def _word(word: str, number: int) -> str:
    if word.isalpha() and len(word) == 1 and not word.islower():
        others = _HAN_NAMES.replace(word, "")
        return others[number % len(others)]
    if word.isalpha() and len(word) > 1:
        return _NAMES[number % len(_NAMES)]
    return _scrambled(word, number)


def _first_of_january(part: str, _: int) -> str:
    if part.isalpha():
        return "january" if len(part) > 4 or part in ("may", "june", "july") else "jan"
    return "1".zfill(len(part)) if part.isdigit() else "1st"


EMAIL = Kind(0, lambda _, number: f"user{number:03}@example.com")
# China reserves no numbers for fiction.
CHINESE_MOBILE = Kind(4, lambda _, number: f"13800000{number:03}")
NORTH_AMERICAN = Kind(4, _north_american)
BRITISH = Kind(3, _british)
PHONE = Kind(2, _other_phone, needs_context=True)
CARD = Kind(4, _card)
IBAN = Kind(4, _iban)
RESIDENT_ID = Kind(2, _resident_id)
SOCIAL_SECURITY = Kind(2, lambda _, number: f"900000{number:03}")
NATIONAL_INSURANCE = Kind(3, lambda characters, number: f"qq123{number:03}c"[: len(characters)])
PASSWORD = Kind(0, _scrambled, needs_context=True)
# A name or a street address. It is replaced a word at a time, so its parts match wherever they are.
WORDS = Kind(0, _word, needs_context=True)
# The day or the month of a birth. All become the same day, which reads alike either way round.
BIRTH = Kind(0, _first_of_january)
