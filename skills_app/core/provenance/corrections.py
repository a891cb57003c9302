"""Whether the user took a value back: "Leeds... no, sorry, York", 不是北京，是上海."""

import re
from collections.abc import Iterator

from skills_app.core.provenance.choices import read_options
from skills_app.core.provenance.parameter import Parameter
from skills_app.core.provenance.passage import Passage
from skills_app.core.provenance.search import Search
from skills_app.core.provenance.spelling import HAN, Mention
from skills_app.core.provenance.words import FILLERS, phrase, stems

# For each message, the words that the call's other values came from, and whether they are text.
Claims = dict[int, list[tuple[Mention, bool]]]

# These parameters ask for exactly what the user turns down or moves away from.
_REJECTED = stems("old current previous original exclude excluded avoid without except remove")
_DENIED = re.compile(
    r"(?:(?<!why )\bnot|\binstead of|\brather than|\bother than|\bexcept|\bno longer"
    r"|(?:n't|\bnot) (?:want|use|mean|(?:send|ship|deliver|go)(?: it)? to)"
    r"|\b(?:isn't|wasn't))(?: (?:to|in|at|on|for|from|the|an?|order|number))* #?$"
    r"|(?:(?<!是)不是|(?<!要)不要|(?<!去)不去|不用|不想[去要]|不在|别[去用]|[不别]要?[寄送发]到?)在?$"
)
_DROPPED = re.compile(
    r" (?:is|was) (?:wrong|a mistake|a typo|incorrect)|,?(?:不对|[写说打]错了|是错的)"
)
CUE = re.compile(
    r"\b(?:no(?=[,.!-]| wait| sorry| no\b| i mean| make)|nope|wait(?=[,.!-]| no)|sorry(?! for| to| about)"
    r"|oops|actually|i meant?|or rather|correction|scratch that|on second thoughts?|my mistake"
    r"|changed my mind|make (?:it|that)|should (?:be|have been)|instead(?! of)"
    r"|(?:change|switch|move|update)(?: [a-z]+){0,3}? to)\b"
    r"|不对|不是(?=,)|(?<!\w)不(?=,)|[说写打搞记弄]错了|等等(?=,)|算了|改[成为到]|改(?=[寄送去])|换[成为到]|应该是|我是说|还是(?=[^,?]{1,12}吧)"
)
_ADDITION = re.compile(r"\b(?:also|too|as well|another|add|both)\b|还有|还要|也|另外|再[来加]")
_INTRODUCTION = re.compile(
    rf"(?:[\W_]|{CUE.pattern}|\b(?:it's|it is|it was|use|try|the|please|let's)\b|[是哦啊呃]|不好意思|抱歉)*"
)
_LEAD = re.compile(r"(?:\b(to|in|at|from|for|near|is|called|named) |([到去在从往叫给]))$")
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_REPLY = re.compile(
    rf"(?:(?:to|in|at|from|near) |[寄送发]?[到去在从往叫给])?([a-z]+(?: [a-z]+){{0,2}}?|[{HAN}]{{2,8}}?)"
    r"(?: please| instead|[吧了啊])?(?:[,.!?。]|$)"
)
_CHAT = FILLERS | stems(
    "thanks thank no not yes ok okay all that's never mind nothing fine good great now later yet"
    " right sorry wait 谢 不 没 好 算 吗"
)


def is_denied(passage: Passage, mention: Mention, parameter: Parameter) -> bool:
    """Whether the very sentence that has the value turns it down."""
    denied = _DENIED.search(passage.before(mention)) or _DROPPED.match(passage.after(mention))
    return bool(denied) and parameter.type != "boolean" and not parameter.is_named(_REJECTED)


def find_correction(
    said: Passage,
    mention: Mention,
    later: list[Passage],
    search: Search,
    parameter: Parameter,
    claims: Claims,
) -> Passage | None:
    """The message that takes back the user's last mention of a value, if any does."""
    if parameter.is_named(_REJECTED):
        return None
    if is_denied(said, mention, parameter):
        return said
    # Whether no other free text has been given since, so that a bare "no, York" is about this.
    is_last = not any(
        is_text and claim.start >= mention.end for claim, is_text in claims.get(said.index, ())
    )
    for passage in (said, *later):
        start = mention.end if passage is said else 0
        cue = CUE.search(passage.flat, start)
        taken = claims.get(passage.index, [])
        if (cue or passage is not said) and not _ADDITION.search(passage.flat, start):
            if search.peers:
                rivals = _rival_values(passage, cue, passage is said, search, parameter)
            elif cue:
                lead = _LEAD.search(said.before(mention))
                rivals = _rival_texts(passage, cue, lead[0] if lead else "", is_last, parameter)
            else:
                rivals = iter(())
            for rival in rivals:
                if rival.start >= start and not any(rival.overlaps(claim) for claim, _ in taken):
                    return passage
        is_last = is_last and (passage is said or not any(is_text for _, is_text in taken))
    return None


def _rival_values(
    passage: Passage, cue: re.Match[str] | None, same: bool, search: Search, parameter: Parameter
) -> Iterator[Mention]:
    if not search.peers or not (cue or search.exclusive):
        return
    for peer in search.peers(passage):
        if cue:
            follows = 0 <= peer.start - cue.start() < 60 or cue[0] == "instead"
        else:
            follows = peer.sure
        if follows and peer.readings and not is_denied(passage, peer, parameter):
            yield peer


def _rival_texts(
    passage: Passage, cue: re.Match[str], lead: str, is_last: bool, parameter: Parameter
) -> Iterator[Mention]:
    """What follows the cue: after the word that led to the value, or as the whole reply."""
    places = []
    if lead and (again := passage.flat.find(lead, 0 if cue[0] == "instead" else cue.start())) >= 0:
        at = again + len(lead)
        if name := _NAME.match(passage.text, at):
            places.append(name.span())
        elif reply := _REPLY.match(passage.flat, at):
            places.append(reply.span(1))
    introduction = _INTRODUCTION.match(
        passage.flat, 0 if cue[0] == "instead" else cue.start(), cue.end() + 60
    )
    if is_last and introduction and (reply := _REPLY.match(passage.flat, introduction.end())):
        places.append(reply.span(1))
    for start, end in places:
        rival = Mention(start, end)
        others = [*passage.dates, *passage.times, *passage.quantities]
        others += [each for other in parameter.siblings for each in read_options(passage, other)]
        words = phrase(passage.flat[start:end])
        names_other = any(
            word in other.name_words for other in parameter.siblings for word in words
        )
        if _CHAT.isdisjoint(words) and not names_other and not any(map(rival.overlaps, others)):
            yield rival
