"""Whether a user's message starts a request, or goes on with the one before."""

from typing import NamedTuple

import regex

from skills_app.core.conversation import Conversation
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
_AGREES = (
    r"yes|yep|yeah|okay|ok|sure|please|confirm|correct|go ahead|do it|[好是对行的]|可以|确[认定]"
)
_POLITE = r"thanks|thank you|that['’]?s (?:right|correct|fine)|[吧啊]|谢谢|没错"
_YES = regex.compile(rf"\W*(?:{_AGREES})(?:\W*(?:{_AGREES}|{_POLITE}))*\W*")
_NO = regex.compile(
    r"\W*(?:(?:please )?(?:nope|not now|no(?! problem| worries)|don['’]?t|do not|stop)\b"
    r"|先?(?:不(?:[要用行了]|(?!\w))|别))"
)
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


def recent_turns(conversation: Conversation) -> list[Turn]:
    """The user's last few messages, oldest first. Never empty."""
    spoken, prompt = [], ""
    for place, message in enumerate(conversation.messages):
        if message.role == "assistant":
            prompt = message.content
        elif message.role == "user":
            spoken.append((place, message.content, prompt))
            prompt = ""
    return [_turn(*each) for each in spoken[-_TURNS_READ:] or [(0, "", "")]]


def is_yes(text: str, skill: str = "") -> bool:
    """Nothing but agreement. "Yes, cancel it" agrees only to a `skill` whose name has that verb."""
    said = fold(text)
    for verb in _WORD.findall(fold(skill).replace("_", " ")):
        said = regex.sub(rf"\b{verb} (?:it|that)\b", "", said)
    return _YES.fullmatch(said) is not None


def opens_with_no(text: str) -> bool:
    return _NO.match(fold(text)) is not None


def gives_no_value(text: str) -> bool:
    """Whether a reply to a question holds nothing that could be its answer."""
    said = fold(text)
    return bool(is_yes(said) or _NO.fullmatch(said.rstrip(" .!。")) or _CANNOT_SAY.search(said))


def _turn(place: int, text: str, prompt: str) -> Turn:
    said, prompt = fold(text), fold(prompt)
    was_asked = bool(_ASKS.search(prompt) and not _INVITES.search(prompt))
    is_short = len(_WORD.findall(said)) <= _LONGEST_REPLY and not _CLOSES.fullmatch(said)
    is_answer = was_asked and "?" not in said and not _REQUESTS.match(said)
    continues = is_short and bool(is_answer or _AMENDS.match(said))
    return Turn(place, text, was_asked, continues, bool(_WISHES.match(said)))
