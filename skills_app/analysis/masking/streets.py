"""Street addresses and postcodes, told by their shape or by what they are called."""

from collections.abc import Iterator

import regex

from skills_app.analysis.masking.patterns import compiled

_STREETS = "street|road|avenue|boulevard|lane|crescent|terrace|highway|parkway|rd|ave|blvd|hwy"
# Ordinary words too, so they count only after capitals.
_ALSO_STREETS = (
    "st|dr|ln|ct|cir|pl|drive|way|close|court|place|square|circle|gardens|grove|row|mews|hill|walk"
    "|park|plaza|trail|loop|alley|broadway"
)
_UNITS = "flat|apartment|apt|suite|ste|unit|floor|room|building"
_LEADING = "rue|avenue|boulevard|chemin|allée|impasse|calle|avenida|rua|viale|piazza|улица|ул"
_HAN_UNITS = "省市区县镇乡村路街道巷弄号栋幢座楼层单元室"
# These stay, so that a stand-in still reads as an address.
COMMON_WORDS = frozenset(
    [
        *f"{_STREETS}|{_ALSO_STREETS}|{_UNITS}|{_LEADING}|po|box|de|la|van|von".split("|"),
        *_HAN_UNITS,
    ]
)

_NUMBER = r"(?<![\w$£€.:/\-])[0-9]{1,6}(?:[A-Za-z]|[\-/][0-9]{1,4})?"
_PROPER = r"(?:\p{Lu}[\p{L}'\-]{0,30}+\.?|[0-9]{1,3}(?:st|nd|rd|th))"
_ANY_WORD = (
    r"(?!(?i:the|a|an|on|in|at|to|of|for|from|by|and|or|is|up|down|near|off|am|pm|minutes?|miles?)"
    r"\b)[\p{L}0-9'\-]{1,30}+\.?"
)
_UNIT = rf"(?:(?i:{_UNITS})\.? #?|# ?)[A-Za-z]?[0-9]{{1,5}}[A-Za-z]?\b"
_BRITISH_CODE = r"\b[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][ABD-HJLNP-UW-Z]{2}\b"
_POSTCODE = (
    rf"(?i:{_BRITISH_CODE})|\b[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]\b"
    r"|(?<![0-9])[0-9]{4,6}(?:-[0-9]{4})?(?![0-9])"
)
_TOWN = rf"{_PROPER}(?: {_PROPER}){{0,2}}"
_STREET = (
    rf"{_NUMBER},? (?:(?:{_ANY_WORD} ){{1,3}}(?i:{_STREETS})|(?:{_PROPER} ){{1,3}}"
    rf"(?i:{_ALSO_STREETS}))\b(?: (?:North|South|East|West|[NS][EW])\b)?"
    rf"|(?:{_NUMBER},? (?i:{_LEADING})|\b(?:(?i:{_LEADING})|Via)(?=[^\n,0-9]{{2,40}},? [0-9]))\.? "
    rf"(?:\p{{Ll}}{{1,3}}[ ']){{0,2}}{_TOWN}(?:,? [0-9]{{1,3}}\b)?"
    r"|\b(?:\p{Lu}[\p{L}\-]{2,30}(?:stra(?:ße|sse|at)|str\.|weg|platz|gasse|allee|gatan)"
    rf"|{_PROPER} Stra(?:ße|sse)) [0-9]{{1,4}}[a-z]?\b|\b(?i:p\.?o\.? box) [0-9]{{1,6}}"
)
# A town counts only beside a postcode. Alone, it is as likely to be where someone wants to go.
_REST = (
    rf"(?:\.?,? {_UNIT})?(?:(?:(?:\.?,\s?|\s){_TOWN}|, \p{{Ll}}{{3,20}}){{1,3}},?\s(?:{_POSTCODE})"
    rf"|,?\s[0-9]{{4,5}} {_TOWN}|,?\s(?i:{_BRITISH_CODE}))?"
)
_KEY = (
    r"(?i:(?<!(?:mail|ip|web|mac|url|server|wallet)[ _\-]?)"
    r"(?:addr(?:ess)?(?:[ _]?line)?[ _]?[12]?|street(?:_?name)?|house_?n(?:umber|o))"
    r"|(?<!邮箱|邮件)地址)"
)
_PIECE = rf"(?:{_PROPER}|#?[0-9][\w/\-]{{0,10}}+)"
_HAN = r"[\p{Han}--[的是在到我你请了吗呢]]"
_HAN_STREET = (
    rf"{_HAN}{{1,20}}?(?:路|街|大道|胡同|巷|弄|小区|花园|大厦|公寓|村|里)[\p{{Han}}]{{0,3}}?"
)
_HAN_NUMBER = r"[0-9A-Za-z一二三四五六七八九十百\-]{1,8} ?(?:号[楼院]?(?!线)|[栋幢座弄楼层室]|单元)"
_CONTEXTS = (
    rf"(?P<address>(?:{_UNIT},? )?(?:{_STREET}){_REST})",
    rf"{_KEY}[\"']: ?[\"'](?![^\"\n]{{0,200}}(?:@|://)|[a-z_]+(?:\"|\Z))"
    r"(?P<address>[^\"\n]{1,200}?)(?:\"|'[,}]|\Z)",
    rf"(?:{_KEY}(?: is|\**:\**|[^\n]{{0,30}}\?\n)|(?i:\b(?:live|located) at)) ?"
    rf"(?=[^\n.]{{0,40}}[0-9])"
    rf"(?P<address>{_PIECE}(?:(?<!\w{{4}}\.),? (?!I\b){_PIECE}){{1,11}})",
    r"(?i:post(?:al)?[ _]?code|zip(?:[ _]?code)?|邮编|邮政编码)(?: is|是|为)?[\"':=*?\s]{0,5}"
    rf"(?P<address>{_POSTCODE})",
    rf"\b(?P<address>\p{{Lu}}\p{{Ll}}{{3,20}},? (?=\w{{2,4}} ){_BRITISH_CODE})",
    rf"(?:(?<!邮箱|邮件)地址|住址|住在?|[寄送发][到往至])"
    r"(?:[修更]?[改换][成为到])?[是为在: ]{0,3}"
    rf"(?=[^\s,。;]{{0,40}}?(?:[路街巷村镇区县里]|胡同|大道)[^\s,。;]{{0,20}}?[0-9号])"
    rf"(?P<address>[{_HAN}0-9A-Za-z\-#]{{4,60}})",
    rf"(?:(?<!邮箱|邮件)地址|住址)(?:[是为在:]|[改换][成为到]){{1,2}} ?"
    rf"(?=\p{{Han}}{{2,20}}[路街巷村镇区县])(?P<address>[{_HAN}0-9A-Za-z\-#]{{4,60}})",
    rf"(?P<address>{_HAN_STREET} ?(?:{_HAN_NUMBER})(?:{_HAN}{{0,8}}?{_HAN_NUMBER}){{0,4}}"
    r"(?:[0-9]{3,4}(?![0-9]))?)",
)
# The words that lead up to a Chinese address, and its province and city, which many people share.
_WIDER = regex.compile(r"(?:.*(?:地址|[改换][成为]|位于))?(?:\p{Han}{2,3}省)?(?:\p{Han}{2,4}?市)?")
_PARTS = (
    r"[^\s,][^,\n]{3,}",
    _STREET,
    rf"(?<=[0-9] ){_PROPER}(?: {_PROPER}){{1,3}}",
    r"(?<=, |[0-9]{4} )\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*",
    rf"(?=\S{{5}}|\S+ \S)(?:{_POSTCODE})",
    r"\p{Han}{2,}?[区县镇村路街](?:[0-9]+号)?",
)


def find_streets(cased: str) -> Iterator[tuple[int, int]]:
    """Each address, and each part of one that may be given alone."""
    for match in (each for context in compiled(_CONTEXTS) for each in context.finditer(cased)):
        start, end = match.span("address")
        if wider := _WIDER.match(cased, start, end):
            start = wider.end()
        if start < end:
            yield start, end
            yield from (
                part.span()
                for each in compiled(_PARTS)
                for part in each.finditer(cased, start, end)
            )
