"""Other ways to put a message, by rules that keep its meaning, in English and Chinese."""

from collections.abc import Iterator

import regex

from skills_app.core.text import has_chinese

_ENGLISH = (
    (r"^(?:can|could|may) i (?:have|get) ([^,.?]+)\??$", r"Any chance of \1?"),
    (r"^(?:can|could) i ([^,.?]+)\??$", r"I was wondering if I could \1"),
    (r"^(?:can|could) you (?:please )?([^,.?]+)\??$", r"I need you to \1"),
    (r"^i(?: want| need| would like|['’]d like) to ([^,.?]+)\.?$", r"Is it possible to \1?"),
    (r"^i need (?!to |you )([^,.?]+)\.?$", r"Could I get \1?"),
    (r"^how (?:do|can) i ([^,.?]+)\??$", r"What's the way to \1?"),
    (r"^where is ((?:my|the|our)(?: [\w-]+){1,3})\??$", r"Any idea where \1 is?"),
    (r"^what is ([^,.?]+)\??$", r"Tell me \1"),
    (r"^when will (i|it|(?:my|the) \w+) ([^,.?]+)\??$", r"Do you know when \1 will \2?"),
    (r"^do you have ([^,.?]+)\??$", r"Have you got \1?"),
    (r"^please ([^,.?]+)\.?$", r"Would you be able to \1?"),
)
_CHINESE = (
    (r"^我(?:想要|想|要)(?!要|问|知道)(.+?)[。！]?$", r"能不能让我\1？"),
    (r"^(?:请|麻烦)?帮我(.+?)[。！]?$", r"可以帮我\1吗？"),
    (r"^(?:可以|能)(?!不)(.+?)吗[？?]?$", r"能不能\1？"),
    (r"^怎么(?!办|样|回事|还|又|没|不)(.+?)[？?]?$", r"我想知道如何\1"),
    (r"^(.+)在哪[里儿]?[？?]?$", r"想问下\1在什么地方"),
    (r"^(.*)什么时候(.+)$", r"\1啥时候\2"),
)
# Each is one part of speech in nearly every use, so a swap leaves the sentence whole.
_SAME = (
    ("my parcel", "my package"),
    ("the parcel", "the package"),
    ("bought", "purchased"),
    ("sign in", "log in"),
    ("somebody", "someone"),
    ("cannot", "can't"),
    ("has not", "hasn't"),
    ("a different", "another"),
    ("photo", "picture"),
    ("film", "movie"),
    ("快递", "包裹"),
    ("修改", "更改"),
    ("查询", "查一下"),
    ("账号", "账户"),
    ("酒店", "宾馆"),
    ("餐馆", "饭店"),
    ("多少钱", "什么价格"),
)
_LONG_WORD = regex.compile(r"(?<![\w@.-])[a-z]{6,}(?![\w@-]|\.\w)")


def paraphrases(message: str, *, with_slips: bool = True) -> Iterator[str]:
    """Paraphrases made by rule, those that differ most first."""
    is_chinese, swapped = has_chinese(message), _swapped(message)
    for pattern, form in _CHINESE if is_chinese else _ENGLISH:
        if found := regex.match(pattern, swapped, regex.IGNORECASE):
            yield found.expand(form)
    if swapped != message:
        yield swapped
    if is_chinese:
        yield f"你好，打扰一下，{sentence(message)}谢谢！"
        yield f"我已经问过两次了，{sentence(message)}"
        return
    forms = [
        f"Hello, sorry to bother you. {sentence(message)} Thanks!",
        f"This is the second time I'm writing. {sentence(message)}",
        _mistyped(message) if with_slips else message,
    ]
    # Turned by the message's length, so that a list of ideas does not repeat one form.
    first = len(message) % len(forms)
    yield from (form for form in forms[first:] + forms[:first] if form != message)


def sentence(message: str) -> str:
    if message[-1] in ".!?。！？":
        return message
    return message + ("。" if has_chinese(message) else ".")


def _swapped(message: str) -> str:
    for pair in _SAME:
        for old, new in (pair, pair[::-1]):
            pattern = old if has_chinese(old) else rf"\b{old}\b"
            if regex.search(pattern, message):
                return regex.sub(pattern, new, message)
    return message


def _mistyped(message: str) -> str:
    """Two letters of its longest word change places."""
    word = max(_LONG_WORD.finditer(message), key=lambda found: len(found[0]), default=None)
    if word is None:
        return message
    at = (word.start() + word.end()) // 2
    return message[: at - 1] + message[at] + message[at - 1] + message[at + 1 :]
