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
_YES = regex.compile(
    r"(?:\W*(?:yes|yep|yeah|ok|okay|sure|please|confirm|go ahead|do it|[好是对行的]|可以|确认))+\W*"
)
_NO = regex.compile(
    r"(?:\W*(?:please )?(?:nope|not now|no|don['’]?t|do not|stop|先?不[要用行]?[了啦]?|别)){1,4}\W*"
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


def is_yes(text: str) -> bool:
    return _YES.fullmatch(fold(text)) is not None


def is_no(text: str) -> bool:
    return _NO.fullmatch(fold(text)) is not None


def gives_no_value(text: str) -> bool:
    """Whether a reply to a question holds nothing that could be its answer."""
    return is_yes(text) or is_no(text) or _CANNOT_SAY.search(fold(text)) is not None


def _turn(place: int, text: str, prompt: str) -> Turn:
    said, prompt = fold(text), fold(prompt)
    was_asked = bool(_ASKS.search(prompt) and not _INVITES.search(prompt))
    is_short = len(_WORD.findall(said)) <= _LONGEST_REPLY and not _CLOSES.fullmatch(said)
    is_answer = was_asked and "?" not in said and not _REQUESTS.match(said)
    return Turn(place, text, was_asked, is_short and bool(is_answer or _AMENDS.match(said)))
