"""E-mail addresses, in any script."""

from collections.abc import Iterator

import regex

from skills_app.analysis.masking.kinds import EMAIL, Found
from skills_app.analysis.masking.reading import UNSPACED

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
# Read backwards from the @. Chinese runs on into an address, so it counts only where it is all of
# the name.
_NAME = regex.compile(
    rf"(?rV1)(?:[{_LETTER}0-9._%+\-]{{1,64}}')?[{_LETTER}0-9._%+\-]{{1,200}}"
    rf"|[[{UNSPACED}]--[是为到给至]]{{1,8}}"
)
_DOMAIN = regex.compile(
    r"(?V1)(?:[\p{L}\p{M}0-9\-]{1,63}\.){1,8}"
    rf"(?:xn--[a-z0-9\-]+|{_LETTER}{{2,}}|中[国國]|公司|网络|香港|台[湾灣]|한국|コム|みんな|ไทย"
    rf"|(?<=[{UNSPACED}]\.)[{UNSPACED}]{{2,3}})"
)
_AT = regex.compile("@")


def find_emails(plain: str) -> Iterator[Found]:
    done = 0
    for at in _AT.finditer(plain) if "@" in plain else ():
        domain = _DOMAIN.match(plain, at.end())
        if domain and (name := _NAME.match(plain, done, at.start())):
            done = domain.end()
            yield Found(EMAIL, range(name.start(), done))
