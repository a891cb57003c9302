"""Numbers that are told by their shape: IBANs, cards, identity numbers and phone numbers."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE
from stdnum import iban, luhn, numdb

from skills_app.analysis.masking import kinds
from skills_app.analysis.masking.kinds import HAN_DIGITS, Found, Kind
from skills_app.analysis.masking.phones import phones_among

# Not the tail of a code, a price or a decimal, unless the letters before it are a label.
_START = (
    r"(?:(?<![a-z0-9$£€¥])(?<![a-z0-9][-_])(?<![0-9]\.)|(?=\+)(?<![0-9])"
    r"|(?<=tel)|(?<=tel-)|(?<=phone)|(?<=phone-)|(?<=[vw]x))"
)
_END = r"(?![0-9]|\.[0-9]{1,2}(?![0-9]))"
_GAP = "[ .-]?"
_COUNTRY = "|".join(map(str, COUNTRY_CODE_TO_REGION_CODE))
_BIRTHDAY = "(?:19|20)[0-9]{2} ?(?:0[1-9]|1[0-2])[0-3][0-9]"


class _Shape(NamedTuple):
    kind: Kind
    # Its group `secret` leaves out a country code, which is kept.
    pattern: re.Pattern[str]
    holds: Callable[[str], bool] = bool


def _shape(secret: str, prefix: str = "") -> re.Pattern[str]:
    return re.compile(f"{_START}{prefix}(?P<secret>{secret}){_END}")


def _dialled(country: int) -> str:
    return rf"\(?(?:\+|00) ?{country}\)?{_GAP}"


# Where two overlap, the earlier in this list wins. The phone numbers here have stand-ins of their
# own, and count even with a digit mistyped, which `phonenumbers` would turn down.
_SHAPES = (
    _Shape(kinds.RESIDENT_ID, _shape(f"[1-8][0-9]{{5}}[ -]?{_BIRTHDAY}[ -]?[0-9]{{3}}[0-9x]")),
    *(
        _Shape(kinds.CARD, _shape(f"(?=2[2-7]|[3-6]){digits}"), luhn.is_valid)
        for digits in ("[0-9]{13,19}", "(?:[0-9]{4}[ -]){4}[0-9]{3}")
    ),
    # Grouped like this, it is a card even with a digit mistyped.
    _Shape(kinds.CARD, _shape("(?=2[2-7]|[3-6])[0-9]{4}(?:[ .-][0-9]{4}){3}")),
    _Shape(kinds.CARD, _shape("3[0-9]{3}[ -][0-9]{6}[ -][0-9]{4,5}")),
    _Shape(
        kinds.PHONE,
        _shape(
            r"[0-9](?:(?:\) ?|[ ./-]\(?|\()?[0-9]){4,12}",
            rf"\+ ?(?!1|44|86)(?=(?:[ ()./-]{{0,2}}[0-9]){{8}})(?:{_COUNTRY})\)?{_GAP}"
            r"(?:\(0\) ?|\(?0?)",
        ),
    ),
    _Shape(
        kinds.CHINESE_MOBILE,
        _shape(f"1[3-9][0-9](?:{_GAP}[0-9]){{8}}", f"(?:{_dialled(86)}|86[ -]?)?"),
    ),
    _Shape(
        kinds.CHINESE_MOBILE,
        re.compile(f"(?P<secret>[一幺][三四五六七八九](?:[ -]?[{HAN_DIGITS}〇幺]){{9}})"),
    ),
    _Shape(
        kinds.BRITISH,
        _shape(f"[1-9](?:{_GAP}[0-9]){{9}}", rf"(?:{_dialled(44)}(?:\(0\) ?|0)?|44(?=7))"),
    ),
    _Shape(
        kinds.NORTH_AMERICAN,
        _shape(
            rf"[2-9][0-9]{{2}}\)?{_GAP}[2-9][0-9]{{2}}{_GAP}[0-9]{{4}}(?!-[0-9]{{5}})"
            r"|[0-9]{3}(?:\) ?|[.-])[0-9]{3}[.-][0-9]{4}(?!-[0-9])",
            rf"(?:{_dialled(1)}|1{_GAP})?\(?",
        ),
    ),
    _Shape(
        kinds.BRITISH,
        _shape(r"[1-9][0-9]{9}|[1-9][0-9]{1,3}(?:\) ?|[ -])[0-9]{3,4}[ -]?[0-9]{3,4}", r"\(?0"),
        lambda digits: 10 <= len(digits) <= 11,
    ),
    _Shape(
        kinds.PHONE,
        _shape(r"[0-9](?:(?:\) ?|[ .-]\(?|\()?[0-9]){6,12}", r"\+[1-9][0-9]?\)?[ .-]?\(?"),
    ),
    _Shape(kinds.SOCIAL_SECURITY, _shape("[0-9]{3}([ -])[0-9]{2}\\2[0-9]{4}(?!-[0-9])")),
    # Nine bare digits could be anything, so these need a label.
    _Shape(kinds.SOCIAL_SECURITY, _shape("[0-9]{9}", "(?:ssn|social.security)[^0-9]{0,16}")),
    _Shape(kinds.NATIONAL_INSURANCE, _shape("[a-z]{2} ?(?:[0-9]{2} ?){3}(?<! )[a-d](?![a-z])")),
    _Shape(kinds.NATIONAL_INSURANCE, _shape("[a-z]{2}(?: [0-9]{2}){3} [a-d](?![a-z])")),
)
_IBAN = re.compile(r"(?:(?<![a-z0-9])|(?<=iban))(?=([a-z]{2}[0-9]{2}(?:[ -]?[a-z0-9]){11,30}))")
# Groups of digits, of which the last is not the start of a time or a quantity.
_GROUPS = re.compile(
    rf"{_START}\(?[0-9]++(?:(?:\)[ -]?| ?[/-] ?|\.| \(?)[0-9]++(?![a-z:%]))*+(?!-?[a-wyz]|%)"
)
_BEFORE_A_PHONE = re.compile("[0-9]{5,} (?=0)")
_REFERENCE = re.compile(
    r"(?:(?<![a-z])(?:order|invoice|tracking|booking|reservation|confirmation|ticket|ref|reference"
    r"|serial|sku|isbn|item|product|transaction|parcel|package|shipment)s?"
    r"(?:[ _-]?(?:number|num|no|nr|id|code)s?)?(?: is| was)?"
    r"|(?:订单|运单|快递|物流|发票|商品|流水)编?号码?|单号)[是为 \n\"'*#:=.?\[]{0,6}\Z"
)
# Every kind here holds such a run of digits, and reaches less far than this on either side.
_DIGIT = f"[0-9{HAN_DIGITS}〇幺]"
_DIGITS = re.compile(f"{_DIGIT}(?:[ ./()-]{{0,3}}{_DIGIT}){{5,}}")
_REACH = 40


def find_numbers(plain: str) -> Iterator[Found]:
    """The likelier reading of some digits comes first."""
    for start, end in _around_digits(plain):
        yield from _ibans(plain, start, end)
        rest = list(plain[start:end])
        for kind, pattern, holds in _SHAPES:
            for match in pattern.finditer(plain, start, end):
                places = [at for at in range(*match.span("secret")) if plain[at].isalnum()]
                if match[0].replace("-", "").isdigit() and _is_reference(plain, match.start()):
                    continue
                if holds("".join(plain[at] for at in places)):
                    rest[match.start() - start : match.end() - start] = "\n" * len(match[0])
                    yield Found(kind, places)
        for run in _GROUPS.finditer("".join(rest)):
            at = start + run.start()
            if len(run[0]) > 6 and not _is_reference(plain, at):
                yield from phones_among(plain, at, start + run.end())
            elif order := _BEFORE_A_PHONE.match(run[0]):
                yield from phones_among(plain, at + order.end(), start + run.end())


def _is_reference(plain: str, at: int) -> bool:
    """Whether the words before a number call it an order's, a parcel's or the like."""
    return bool(_REFERENCE.search(plain, max(0, at - _REACH), at))


def _ibans(plain: str, start: int, end: int) -> Iterator[Found]:
    for match in _IBAN.finditer(plain, start, end):
        layout = numdb.get("iban").info(match[1][:2].upper())[0][1].get("bban", "")
        length = 4 + sum(map(int, re.findall("[0-9]+", layout)))
        places = [at for at in range(*match.span(1)) if plain[at].isalnum()][:length]
        if not layout or len(places) < length:
            continue
        number = "".join(plain[at] for at in places)
        # Spaced in fours or called an IBAN, it is one even with a digit mistyped.
        if match[1][4:10:5] == "  " or "iban" in plain[max(0, places[0] - _REACH) : places[0]]:
            number = number[:2] + iban.calc_check_digits(number) + number[4:]
        if iban.is_valid(number, check_country=False):
            yield Found(kinds.IBAN, places)


def _around_digits(plain: str) -> list[tuple[int, int]]:
    """Trying each kind on the whole of a long conversation would be most of storing it."""
    stretches: list[tuple[int, int]] = []
    for match in _DIGITS.finditer(plain):
        start = max(0, match.start() - _REACH)
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, match.end() + _REACH))
    return stretches
