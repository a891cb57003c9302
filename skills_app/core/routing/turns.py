"""Whether a user's message starts a request, or goes on with the one before."""

from typing import NamedTuple

import regex

from skills_app.core.conversation import Conversation
from skills_app.core.routing.agreement import is_yes
from skills_app.core.routing.reservations import (
    is_only_no,
    is_unsure,
    only_gives_number,
    only_says_wrong,
    opens_with_no,
    says_wrong,
)
from skills_app.core.text import fold

_TURNS_READ = 6
_LONGEST_REPLY = 10
_WORD = regex.compile(r"\p{Han}{1,2}|[^\W\p{Han}]+")
_ASKS = regex.compile(r"\?|\bplease (?:give|tell|provide|confirm|enter|send)|请(?:问|提供|告|确认)")
_INVITES = regex.compile(
    r"(?:any|some)thing else|(?:how|what) (?:can|may) i|还有(?:什么|其他|别的)|什么可以"
)
_AMENDS = regex.compile(
    r"\W*(?:(?:actually|sorry|oops|wait|no|i meant?|make (?:it|that)|(?:what|how) about|and)\b"
    r"|不对|不是|改[成为到]|换[成为到]|说错|那.{1,10}呢)"
)
_REQUESTS = regex.compile(
    r"\W*(?:(?:how|what|where|when|why|(?:do|can|could) (?:you|i))\b|怎么|.*吗)"
)
_WISHES = regex.compile(r"\W*(?:i(?: want| need| would like|['’]d like) to\b|我[想要])")
# These agree to a proposal, and also answer "How was it?".
_APPRAISES = regex.compile(r"\b(?:good|great|fine|perfect)\b")
_CANNOT_SAY = regex.compile(
    r"\b(?:do(?:n['’]?t| not) (?:know|remember)|not sure|no idea|forgot)\b"
    r"|不(?:知道|清楚|记得)|忘了"
)
_CLOSES = regex.compile(
    r"\W*(?:no\W*)?(?:thanks|thank you|bye|never ?mind|that's all|谢谢|算了|不用了)\W*"
)


class Turn(NamedTuple):
    # Its place among the conversation's messages.
    place: int
    text: str
    # The assistant had just asked for something.
    was_asked: bool
    # It is short, and either answers that or amends what the user said before.
    continues: bool
    # It opens as "I want to" does, which answers do less often than new requests.
    is_wish: bool
    # It only reacts to what came before, whichever skill its words resemble.
    is_bare: bool


def recent_turns(conversation: Conversation) -> list[Turn]:
    """The user's last few messages, oldest first. Never empty."""
    spoken, prompt, before = [], "", ""
    for place, message in enumerate(conversation.messages):
        if message.role == "assistant":
            prompt = message.content
        elif message.role == "user":
            spoken.append((place, message.content, prompt, before))
            prompt, before = "", message.content
    return [_turn(*each) for each in spoken[-_TURNS_READ:] or [(0, "", "", "")]]


def gives_no_value(text: str) -> bool:
    """Whether a reply to a question holds nothing that could be its answer."""
    said = fold(text)
    agrees = is_yes(text) and not _APPRAISES.search(said)
    return bool(agrees or is_only_no(text) or is_unsure(text) or _CANNOT_SAY.search(said))


def _turn(place: int, text: str, prompt: str, before: str) -> Turn:
    """`prompt` is the assistant's message before it, and `before` the user's own."""
    said, prompt = fold(text), fold(prompt)
    was_asked = bool(_ASKS.search(prompt) and not _INVITES.search(prompt))
    is_short = len(_WORD.findall(said)) <= _LONGEST_REPLY and not _CLOSES.fullmatch(said)
    is_request = "?" in said or _REQUESTS.match(said)
    # After "wrong one" the right one is due, whatever the assistant said in between.
    is_due = was_asked or only_says_wrong(before)
    continues = is_short and bool((is_due and not is_request) or _AMENDS.match(said))
    is_bare = (
        ((was_asked or continues) and only_says_wrong(text))
        or (was_asked and is_unsure(text))
        or ((says_wrong(before) or opens_with_no(before)) and only_gives_number(text))
    )
    return Turn(place, text, was_asked, continues, bool(_WISHES.match(said)), is_bare)
