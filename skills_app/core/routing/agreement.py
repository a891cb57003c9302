"""Whether a reply to "Shall I go ahead?" is a yes.

A false yes runs something that the user did not want, and a missed one only costs a question.
So a reply is a yes only if every word and sign in it is known to agree: no list of doubts,
conditions or negations has to be complete.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import regex

from skills_app.core.skill import Skill
from skills_app.core.text import fold, has_chinese

_LONGEST_YES = 200
_SPELLINGS = str.maketrans(
    "’確認對沒問題錯謝繼續執請當麼這煩幫訂單貨換銷刪預約發辦個",
    "'确认对没问题错谢继续执请当么这烦帮订单货换销删预约发办个",
    # Skin tones, and the sign that asks for an emoji's coloured form.
    "\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff\ufe0f",
)

# A question mark is no such gap, and nor is the "..." of someone who trails off.
_GAP = regex.compile(r"(?:[ ,!;、—–🙂😊😀😄🙏❤]|:-?\)|[.。](?! ?[.。])|-(?= )|(?<=\w)~+)*")

_AGREES = regex.compile(
    r"""(?:yes+|yeah?|yep|yup|aye|y|ok(?:ay|ey)?|kk?|al(?:l\ )?right|sure(?:\ thing)?
    |absolutely|definitely|certainly|of\ course|for\ sure|affirmative|exactly|indeed
    |(?:i(?:'?m|\ am)\ )(?:sure|certain|positive)|no\ (?:problem|worries)
    |(?:i\ )?(?<!please\W+)(?:confirm|agree|approve|accept)(?:e?d)?(?:\ it)?
    |(?<!please\W+)correct|perfect|great|fine(?:\ (?:by|with)\ me)?
    |(?:(?:that|this|it|all|everything)\ )?(?:sounds|looks)\ (?:good|great|fine|right|perfect)
        (?:\ to\ me)?
    |(?:that|this|it|everything)(?:'?s|\ is)\ (?:all\ )?(?:right|correct|perfect)
    |that(?:'?s|\ is)\ fine|(?:that\ )?works\ for\ me|that\ works|all\ correct
    |that(?:'d|\ would)\ be\ (?:great|good|perfect)
    |(?:let'?s\ |just\ |you\ (?:can|may)\ |i(?:\ want|'d\ like|\ would\ like)\ to\ )?
        (?:go\ (?:right\ )?ahead|proceed|continue|go\ for\ it|do\ (?:it|that|so))
        (?:\ with\ (?:it|that))?
    |please\ do(?:\ it|\ that|\ so)?|^please(?=\W*$)
    )(?![a-z0-9'])
    # 是吧, 对吧 and 可以吧 are questions that need no question mark.
    |好的?(?:吧|啊|呀|哒|嘞|滴)?|[是对行]的[啊呀]?|行吧|嗯
    |[是对行要][啊呀]?(?=[是对行]|\P{Han}|$)|要的
    |可以(?!\p{Han}*吧)[的啊呀]?|(?:我|(?<!请))(?:确认(?:无误)?|确定|同意)
    |没问题|没错|当然|就这么办吧?|请?(?:继续(?:执行)?|执行)吧?
    |[👍👌✅✔☑🆗]""",
    regex.VERBOSE,
)
# These may stand beside a yes, and are none by themselves.
_POLITE = regex.compile(
    r"""(?:please(?:\ confirm)?|pl[sz]|thx|cheers|sir|then|now|right\ away|for\ me|good|cool
    |and(?=\ (?!then)\w)|^oh(?=,?\ yes)|that(?:'?s|\ is)\ what\ i\ want|i(?:'d|\ would)\ like\ that
    |(?:many\ )?(?:thanks|thank\ you)(?:\ (?:very|so)\ much|\ a\ lot)?
    |that(?:'?s|\ is)\ (?:ok(?:ay)?|good|it)
    |(?:that(?:'?s|\ is)\ the|that|this)\ one|(?<=\w\W+)(?:i\ do|i\ am|you\ (?:can|may))(?=\W*$)
    )(?![a-z0-9'])
    |(?:谢谢|多谢|感谢|麻烦|辛苦|拜托)[你您]?[了啦]?|就是?这[个样]吧?|那就?(?=\w)""",
    regex.VERBOSE,
)

# What a skill does, in each language, since a user need not speak the one that it is named in.
_ACTIONS = (
    "cancel|取消|撤销",
    "pause|暂停",
    "refund|退款|退钱",
    "return|退货",
    "exchange|swap|换货",
    "delete|remove|删除|删掉",
    "close|注销|关闭",
    "book|reserve|预订|预约",
    "send|发送",
    "pay|付款|支付",
    "transfer|转账",
    "submit|提交",
    "reset|重置",
)
_LEAD_IN = regex.compile(r"^(?:(?:request|issue|create|make|order) (?:an? )?|申请)")
# After "OK", these may as well call the request off, or ask for other details.
_TWO_EDGED = regex.compile(r"stop|undo|abort|change|update|modify|edit|correct|check|confirm")
_VALUE = "\0"


def plain(text: str) -> str:
    """One spelling of a short reply, whatever its case, width, spacing or script of Chinese."""
    return " ".join(fold(text).translate(_SPELLINGS).split())


def is_yes(
    reply: str, skill: Skill | None = None, arguments: Mapping[str, Any] | None = None
) -> bool:
    """Nothing but agreement. It may repeat the call that was asked about: "Yes, cancel it"."""
    if len(reply) > _LONGEST_YES or _VALUE in reply:
        return False
    said = _without_value(plain(reply), arguments or {})
    phrases = [_AGREES, *([_restatement(skill.name, skill.title)] if skill else []), _POLITE]
    at, has_agreed = 0, False
    while (at := _past_gap(said, at)) < len(said):
        found = next(filter(None, (each.match(said, at) for each in phrases)), None)
        if found is None:
            return False
        at, has_agreed = found.end(), has_agreed or found.re is _AGREES
    return has_agreed


def _past_gap(said: str, at: int) -> int:
    gap = _GAP.match(said, at)
    return gap.end() if gap else at


def _without_value(said: str, arguments: Mapping[str, Any]) -> str:
    """Puts a mark for the call's number. Of several, a repeated one could be meant for another."""
    numbers = [text for value in arguments.values() if regex.search(r"\d", text := str(value))]
    if len(numbers) != 1:
        return said
    number = regex.escape(plain(numbers[0]))
    return regex.sub(rf"(?<![a-z0-9.])#?{number}(?![a-z0-9])", _VALUE, said, count=1)


@lru_cache(maxsize=256)
def _restatement(name: str, title: str) -> regex.Pattern[str]:
    """The skill's own action, done to the thing that it is named for or to the call's number."""
    names = [plain(regex.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", each)) for each in (name, title)]
    verbs = [verb for each in names for verb in _verbs(each)]
    words = regex.findall(r"[a-z]{3,}", " ".join(names))
    verb = "|".join(map(regex.escape, sorted(verbs, key=len, reverse=True))) or "(?!)"
    noun = "|".join(words) or "(?!)"
    # Not the verb again: "cancel the cancel" undoes it.
    thing = rf"(?:(?:the|my|this|that)\ )?(?!{verb})(?:{noun})(?:\ {_VALUE})?|it|that|this|{_VALUE}"
    chinese_thing = rf"(?:这个|该|我的)?(?:订单|它)?\ ?{_VALUE}?\ ?"
    return regex.compile(
        rf"""(?:(?:i(?:\ (?:do\ )?want|\ would\ like|'d\ like)\ to\ |you\ (?:can|may)\ |just\ )?
            (?:{verb})(?:\ (?:{thing}))?
        |(?:请|麻烦)?(?:帮我|给我|我?要|直接)?(?:把{chinese_thing})?
            (?:{verb})掉?\ ?{chinese_thing}[吧啊呀]?
        |(?:with\ |(?<=confirm\ ))(?:the\ )?(?:{noun})(?:lation)?|(?:(?:{noun})\ )?{_VALUE}
        # It ends its clause, because 取消确认 and "cancel confirm" call the confirmation off.
        )(?=\ ?(?:$|[^\w ]|please|thank|now|for\ me|right\ away|谢))""",
        regex.VERBOSE,
    )


def _verbs(named: str) -> list[str]:
    """The ways to say what a name or title opens with. "Reject a refund" is no way to refund."""
    whole = [named] if " " in named or has_chinese(named) else []
    opening = _LEAD_IN.sub("", named)
    for action in _ACTIONS:
        if regex.match(rf"(?:{action})(?![a-z])", opening):
            return whole + action.split("|")
    return whole + [word for word in named.split()[:1] if not _TWO_EDGED.fullmatch(word)]
