"""What a reply to "Shall I go ahead?" says when it is not a yes. Nothing here lets a call run."""

import regex

from skills_app.core.routing.agreement import is_yes, plain

_LONGEST_REPLY = 200
_NO = (
    r"(?:please )?(?:nope|nah|not now|no(?! problem| worries)|don'?t|do not|stop|never ?mind"
    r"|forget it|leave it)\b|先?(?:不(?:[要用行了]了?|(?!\w))|别)|算了"
)
_OPENS_WITH_NO = regex.compile(rf"\W*(?:{_NO})")
_THUMBS_DOWN = regex.compile("[👎❌🚫🙅⛔]")
_ASIDE = (
    r"(?:thanks|thank you|please|sorry|oops|oh|wait|actually|hold on|hang on)\b"
    r"|谢谢|等等|等一下|抱歉|不好意思|[吧啊哦]"
)
_ONLY_NO = regex.compile(rf"(?>\W+|{_NO}|{_ASIDE})+")
_WRONG = (
    r"(?<!nothing |not |n't )(?:the )?"
    r"(?:wrong|incorrect|not (?:the )?(?:right|correct))(?: [a-z]+){0,2}"
    r"|not (?:that|this) (?:one|order|number)|a typo|(?:a|my) mistake"
    r"|not the one(?: i meant)?|(?:i meant )?(?:a different|(?:the|my) other) (?:one|order|number)"
    r"|(?<!没)[说写打搞记弄输填选发给]?错了|不对|不是[这那]一?[个单](?:订?单号?)?"
)
_SAYS_WRONG = regex.compile(_WRONG)
_ONLY_WRONG = regex.compile(
    rf"(?>\W+|{_WRONG}|{_NO}|{_ASIDE}|(?:that|it|this)(?:'?s| is| was)"
    r"|i (?:gave|typed|sent|made)(?: you)?|不是|我|[这那]个|订?单号?|号码)+"
)
_HEDGES = regex.compile(
    r"\b(?:are you sure|is (?:it|that) ok(?:ay)?|really|maybe|perhaps|probably"
    r"|i (?:think|guess)(?: so)?|(?:i'?m )?not sure|hm+|um+)\b"
    r"|你?(?:确定|真的|可以|是|对|行|好)[吗么]|也许|可能|大概|应该|不确定|[吧呢]"
)
_NAMES_A_NUMBER = regex.compile(
    r"(?>\W+|[a-z#-]*\d[a-z\d-]*"
    r"|(?:it'?s|it|is|was|the|my|right|correct|one|order|number|id|i meant?|should be|use|try)\b"
    rf"|{_ASIDE}|[是的]|应该|正确|订?单号?|号码)+"
)


def opens_with_no(reply: str) -> bool:
    said = plain(reply)
    return bool(_OPENS_WITH_NO.match(said) or _THUMBS_DOWN.search(said))


def is_only_no(reply: str) -> bool:
    """A refusal with no new detail or request in it."""
    said = _short(reply)
    is_mixed = _THUMBS_DOWN.search(said) and is_yes(_THUMBS_DOWN.sub(" ", said))
    return bool(is_mixed or (opens_with_no(said) and _ONLY_NO.fullmatch(said)))


def says_wrong(reply: str) -> bool:
    """That a detail is wrong, which leaves the request itself standing."""
    said = _short(reply)
    # "Yes, I ordered the wrong size" gives a reason.
    return bool(_SAYS_WRONG.search(said)) and not is_yes(regex.split(r"[,.!;。]", said)[0])


def only_says_wrong(reply: str) -> bool:
    """As "No wait, wrong one" does, without giving the right one."""
    return says_wrong(reply) and _ONLY_WRONG.fullmatch(_short(reply)) is not None


def only_gives_number(reply: str) -> bool:
    """As "Sorry, the order number is B-2077" does."""
    said = _short(reply)
    return bool(regex.search(r"\d", said) and _NAMES_A_NUMBER.fullmatch(said))


def is_unsure(reply: str) -> bool:
    """A hedge, or a yes that is spoilt by one, by a question mark or by a doubtful face."""
    said = _short(reply)
    if is_yes(said) or opens_with_no(said):
        return False
    rest = regex.sub(r"[^\w']+", " ", _HEDGES.sub(" ", said)).strip()
    return is_yes(rest) if rest else _HEDGES.search(said) is not None


def _short(reply: str) -> str:
    """A long message says more than any of these, and would be slow to match."""
    return plain(reply) if len(reply) <= _LONGEST_REPLY else ""
