"""Whether the user took a value back: "Leeds... no, sorry, York", 不是北京，是上海."""

import re
from collections.abc import Iterable, Iterator

from skills_app.core.origins.choices import read_options
from skills_app.core.origins.ends import CLOSING
from skills_app.core.origins.parameter import Parameter
from skills_app.core.origins.passage import Passage
from skills_app.core.origins.search import Search
from skills_app.core.origins.spelling import HAN, Mention
from skills_app.core.origins.words import FILLERS, phrase, stems

# For each message, the words that the call's other values came from, and whether they are text.
Claims = dict[int, list[tuple[Mention, bool]]]

# These parameters ask for exactly what the user turns down or moves away from.
_REJECTED = stems("old current previous original exclude excluded avoid without except remove")
_DENIED = re.compile(
    r"(?:(?<!why )\bnot|\binstead of|\brather than|\bother than|\bexcept|\bno longer"
    r"|(?:n't|\bnot) (?:want|need|use|mean|(?:send|ship|deliver|go)(?: it)? to)"
    r"|\b(?:isn't|wasn't))(?: (?:to|in|at|on|for|from|the|an?|order|number))* #?$"
    r"|(?:(?<!是)不是|(?<!要)不要|(?<!去)不去|不用|不需要|无需|不想[去要]|不在|别[去用]|[不别]要?[寄送发]到?)在?$"
)
_WAIVED = re.compile(r"\b(?:no|without|no need for) $")
_DROPPED = re.compile(
    r" (?:is|was) (?:wrong|a mistake|a typo|incorrect)|,?(?:不对|[写说打]错了|是错的)"
)
_SENTENCE_END = re.compile(r"[a-z] [a-z]+[.!?] (?!it(?:'s| is)\b)|\w{4}[。!?]")
CUE = re.compile(
    r"\b(?:no(?=[,.!-]| wait| sorry| no\b| i mean| make)|nope|wait(?=[,.!-]| no)"
    r"|sorry(?! for| to| about)|oops|actually|i meant?|or rather|correction|scratch that"
    r"|on second thoughts?|my mistake|changed my mind|make (?:it|that)"
    r"|that(?:'s| is) (?:wrong|incorrect|not right)|should (?:be|have been)|instead(?! of)"
    r"|(?:change|switch|move|update)(?: [a-z]+){0,3}? to)\b"
    r"|不对|不是(?=,)|(?<!\w)不(?=,)|[说写打搞记弄]错了|等等(?=,)|算了"
    r"|改[成为到]|改(?=[寄送去])|换[成为到]|应该是|我是说|还是(?=[^,?]{1,12}吧)"
)
_ADDITION = re.compile(r"\b(?:also|too|as well|another|add|both)\b|还有|还要|也|另外|再[来加]")
_INTRODUCTION = re.compile(
    rf"(?:[\W_]|{CUE.pattern}|\b(?:it's|it is|it was|use|try|the|please|let's)\b"
    "|[是哦啊呃]|不好意思|抱歉)*"
)
_LEAD = re.compile(r"(?:\b(to|in|at|from|for|near|is|called|named) |([到去在从往叫给]))$")
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_REPLY = re.compile(
    rf"(?:(?:to|in|at|from|near) |[寄送发]?[到去在从往叫给])?"
    rf"([a-z]+(?: [a-z]+){{0,2}}?|[{HAN}]{{2,8}}?)"
    r"(?: please| instead|[吧了啊])?(?:[,.!?。]|$)"
)
# "Send it here instead" points at the place just named, and names no other.
_POINTING = re.compile(r"(?:\bt?here|过[来去]|[这那][里边儿])$")
_CHAT = FILLERS | stems(
    "thanks thank no not yes ok okay all that's never mind nothing fine good great now later yet"
    " right sorry wait 谢 不 没 好 算 吗"
)


def is_denied(passage: Passage, mention: Mention, parameter: Parameter) -> bool:
    """Whether the very sentence that has the value turns it down."""
    before = passage.before(mention)
    # "No express" turns down an option, where "no York" may be a correction without its comma.
    is_waived = parameter.options and _WAIVED.search(before)
    denied = is_waived or _DENIED.search(before) or _DROPPED.match(passage.after(mention))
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
        rivals: Iterable[Mention] = ()
        needs_no_cue = search.exclusive and passage is not said
        if search.peers and (cue or needs_no_cue):
            rivals = (
                peer
                for peer in search.peers(passage)
                if peer.readings
                if _is_cued(passage, peer, start)
                or (needs_no_cue and _replaces(passage, peer, parameter))
            )
        elif cue:
            lead = _LEAD.search(said.before(mention))
            rivals = _rival_texts(passage, cue, lead[0] if lead else "", is_last, parameter)
            # Someone who wrote "in Leeds" would write the next town with a capital too.
            if lead and said.text[mention.start].isupper():
                rivals = [each for each in rivals if not passage.text[each.start].islower()]
        for rival in () if _ADDITION.search(passage.flat, start) else rivals:
            is_used = any(rival.overlaps(claim) for claim, _ in taken)
            if rival.start >= start and not is_used and not is_denied(passage, rival, parameter):
                return passage
        if passage is not said and any(is_text for _, is_text in taken):
            is_last = False
    return None


def _is_cued(passage: Passage, peer: Mention, start: int) -> bool:
    """Whether a cue brings it in. "No, I'm fine. Is there a 3D one?" brings in nothing."""
    if re.search(r"\binstead(?! of)", passage.after(peer)):
        return True
    cues = list(CUE.finditer(passage.flat, max(start, peer.start - 60), peer.start + 1))
    return bool(cues) and not _SENTENCE_END.search(passage.flat, cues[-1].end(), peer.start)


def _replaces(passage: Passage, peer: Mention, parameter: Parameter) -> bool:
    """Whether a later value stands in unasked. "Back on the 13th" leaves the departure alone."""
    is_other_end = CLOSING.leads.search(passage.lead(peer)) and not parameter.is_named(
        CLOSING.names
    )
    return peer.sure and not is_other_end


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
        is_name = _CHAT.isdisjoint(words) and not _POINTING.search(passage.flat[start:end])
        if is_name and not names_other and not any(map(rival.overlaps, others)):
            yield rival
