"""Personal data in an id, where it is joined to other words, as in `sms_13912345678_2`."""

import re
from collections.abc import Iterator

from skills_app.analysis.masking.emails import find_emails
from skills_app.analysis.masking.kinds import PHONE, Found
from skills_app.analysis.masking.numbers import find_numbers
from skills_app.analysis.masking.phones import is_mobile_with_country

# A UUID or a hash holds a phone number's digits now and then by chance.
_RANDOM = re.compile(
    r"(?<![a-z0-9])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32}.[0-9a-f]{16}"
    r"|(?=[0-9]*[a-f])[0-9a-f]{16,})(?![a-z0-9])"
)
_WORDS = re.compile(r"[a-z][a-z_]*[.-]?")
_ALL_BUT_DIGITS = re.compile(r"[^0-9+]")
_DIGITS = re.compile(r"(?<![0-9])[0-9]{11,15}(?![0-9])")


def find_in_id(plain: str) -> Iterator[Found]:
    """The likelier reading of some digits comes first."""
    yield from find_emails(plain)
    plain = _RANDOM.sub(_blank, plain)
    # A dash or an underscore may space a number, or join it to the next part.
    readings = plain, _WORDS.sub(_blank, plain), _ALL_BUT_DIGITS.sub(_blank, plain)
    for reading in dict.fromkeys(each.replace("_", " ") for each in readings):
        yield from find_numbers(reading)
    for digits in _DIGITS.finditer(plain):
        if is_mobile_with_country(digits[0]):
            yield Found(PHONE, range(*digits.span()))


def _blank(match: re.Match[str]) -> str:
    return "|" * len(match[0])
