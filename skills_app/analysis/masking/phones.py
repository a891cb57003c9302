"""Phone numbers as any country writes them at home, going by the plans in `phonenumbers`.

Nearly any nine digits are a phone number somewhere. So a number also has to be called one, begin
with the 0 that is dialled at home, or be grouped as its own country groups it.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import phonenumbers
from phonenumbers import PhoneMetadata, PhoneNumber, PhoneNumberFormat

from skills_app.analysis.masking.kinds import PHONE, Found

_SHORTEST, _LONGEST = 7, 15
_GROUP = re.compile("[0-9]+")
_LABEL = re.compile(
    r"(?:phone|mobile|(?<![a-z])(?:tel|cell|fax|call|ring|text|dial|reach|contact|sms|(?:my|their)"
    r" number)|whatsapp|wa\.me/|msisdn|t[eé]l[eé]fono?|téléphone|portable|celular|móvil"
    r"|handy|телефон|电话|電話|手机|手機|座机|联系方式|致电|拨打|전화)"
    r"(?:[ _-]?(?:numbers?|nummer|no|nr|is|me|us|them|him|her|back|on|at|号码?|號碼|番号|是|为))*"
    r"[ \n\"'*:=.,?\[]{0,6}(?:[0-9][0-9 -]{5,14}[0-9](?:[ ,、/和或]| or| and) ?)?\Z"
)
_DATE = re.compile(
    r"(?<![0-9])(?:(?:19|20)[0-9]{2}([./-])[01]?[0-9]\1[0-3]?[0-9]"
    r"|[0-3]?[0-9]([./-])[0-3]?[0-9]\2(?:19|20)[0-9]{2})(?![0-9])"
    r"|^[0-3][0-9]([./-])[0-3][0-9]\3[0-9]{2}(?: |$)"
)
_ZIP_CODE_OR_DECIMAL = re.compile(r"[0-9]{5}-[0-9]{4}|[0-9]+\.[0-9]+")


class _Plan(NamedTuple):
    country: int
    # What is dialled before a number at home, and whether people leave it out in writing.
    trunk: str
    may_lack_trunk: bool
    is_mobile: bool
    numbers: re.Pattern[str]


def phones_among(plain: str, start: int, end: int) -> Iterator[Found]:
    """In a run of groups of digits, which may hold several, or other numbers too."""
    groups = list(_GROUP.finditer(plain, start, end))
    is_called = bool(_LABEL.search(plain, max(0, start - 50), start))
    first = fresh = 0
    while first < len(groups):
        after = _end_of_phone(plain, groups, first, first == fresh, is_called and not first)
        if after:
            places = [at for group in groups[first:after] for at in range(*group.span())]
            yield Found(PHONE, places[plain[places[0]] == "0" :])
            fresh = after
        first = after or first + 1


def is_mobile_with_country(digits: str) -> bool:
    """As messaging services write a number: with its country's code, and no plus."""
    return any(
        plan.is_mobile and digits[:cut] == str(plan.country)
        for cut in (1, 2, 3)
        for plan in _plans_with(digits[cut:])
    )


def _end_of_phone(
    plain: str, groups: list[re.Match[str]], first: int, is_first: bool, is_called: bool
) -> int:
    """The index after the longest phone number that begins with this group, or 0."""
    start = groups[first].start()
    has_zero = plain[start] == "0"
    if not (is_first or (has_zero and plain[start - 1] in " (")):
        return 0
    for after in range(min(len(groups), first + 7), first, -1):
        parts, end = [each[0] for each in groups[first:after]], groups[after - 1].end()
        count, written = sum(map(len, parts)), plain[start:end]
        is_cut = after < len(groups)
        if not _SHORTEST <= count <= _LONGEST or (is_cut and plain[end] != " "):
            continue
        if _DATE.search(written) or (is_cut and not has_zero and not is_called and count < 10):
            continue
        if is_called or _is_phone(parts, written):
            return after
    return 0


def _is_phone(parts: list[str], written: str) -> bool:
    digits = "".join(parts)
    if len(digits) < 8 or _ZIP_CODE_OR_DECIMAL.fullmatch(written) or _is_series(parts):
        return False
    if digits.startswith("00"):
        return len(digits) > 10 and _is_valid(f"+{digits[2:]}")
    if digits[0] == "0" and len(digits) > 8:
        plans = (plan for plan in _plans_with(digits[1:]) if plan.trunk == "0")
        if any(len(parts) > 1 or (plan.is_mobile and len(digits) > 9) for plan in plans):
            return True
    # So few digits with one dash are far more often a range or a code.
    if len(parts) == 1 or "." in written or (len(digits) < 10 and written.count("-") == 1):
        return False
    return any(
        parts in _groupings(plan, digits[cut:])
        for cut in (0, 1, 2)
        for plan in _plans_with(digits[cut:])
        if (plan.trunk == digits[:cut] if cut else plan.may_lack_trunk)
    )


def _is_series(parts: list[str]) -> bool:
    """Such as sizes, years, round prices, and an amount in thousands."""
    steps = {int(later) - int(earlier) for earlier, later in pairwise(parts)}
    is_round = all(part.endswith("0") for part in parts) or parts[-1] == "000"
    if len(parts) < 2 or parts[0].startswith("0"):
        return False
    return is_round or (len(steps) == 1 and 0 < steps.pop() <= 50)


def _is_valid(international: str) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(international))
    except phonenumbers.NumberParseException:
        return False


def _groupings(plan: _Plan, digits: str) -> Iterator[list[str]]:
    number = PhoneNumber(plan.country, int(digits), italian_leading_zero=digits[0] == "0")
    yield _GROUP.findall(phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL))
    if plan.trunk and plan.may_lack_trunk:
        abroad = phonenumbers.format_number(number, PhoneNumberFormat.INTERNATIONAL)
        yield _GROUP.findall(abroad)[1:]


def _plans_with(digits: str) -> Iterator[_Plan]:
    return (plan for plan in _plans(len(digits)) if plan.numbers.fullmatch(digits))


@cache
def _plans(length: int) -> list[_Plan]:
    """Parsing a number once for each of 245 regions would take a hundred times as long."""
    plans = []
    regions = map(PhoneMetadata.metadata_for_region, sorted(phonenumbers.SUPPORTED_REGIONS))
    for region in filter(None, regions):
        trunk, formats = region.national_prefix or "", region.number_format
        country = region.country_code or 0
        may_lack = any(
            each.national_prefix_optional_when_formatting
            or each.national_prefix_formatting_rule in (None, "", r"(\1)")
            for each in formats
        )
        for lines in (region.mobile, region.fixed_line):
            if lines and lines.national_number_pattern and length in lines.possible_length:
                numbers = re.compile(lines.national_number_pattern)
                is_mobile = lines is region.mobile
                plans.append(_Plan(country, trunk, may_lack, is_mobile, numbers))
    return plans
