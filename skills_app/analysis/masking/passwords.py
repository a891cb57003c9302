"""Passwords, PINs and card codes. They have no shape, so they are told by what they are called."""

import re
from collections.abc import Iterator

from skills_app.analysis.masking.kinds import PASSWORD, Found

# Each begins with plain letters, so that a long text is passed over quickly.
_LABEL = re.compile(
    r"pass(?:word|code|phrase|wd|wort| word| code| phrase)|pwd|mot de passe|contraseña|senha"
    r"|пароль|密码|密碼|口令|パスワード|비밀번호"
    r"|c(?:vv2?|vc2?|v2|sc|vn2?|ard[ _]?(?:verification )?(?:code|value))()"
    r"|pin(?<![a-z]pin)()|otp(?<![a-z]otp)()|security[ _]?(?:code|number)()"
    r"|verification[ _]?code()|one-time code()|on the back()|安全码()|验证码()|校验码()|后三位()"
)
_ABOUT = r"(?: (?:for|on|of|to|from|i)(?: [^\s,.?]{1,40}){1,4}?| now| again)?"
_IS = r"(?: (?:is|are|was|est|es|ist|é|should be|will be)\b(?: now| still| just)?|'s| ?[是为為は])"
_TO = r"(?: to| as| ?[改换设][成为]| ?设置[成为]| -)"
_ASKED = r"[^\n]{0,60}[?.。]\s*\n"
_CODE = re.compile(
    rf"(?:[ _]?(?:code|number|no))?(?:{_ABOUT}(?:{_IS}|{_TO})|{_ASKED})?[ \n\"'*:=#()]{{0,6}}"
    r"(?P<value>[0-9]{3,8}|[0-9](?:[ -][0-9]){2,5})(?![0-9a-z位]|[ -]digit)"
)
_PASSWORD = re.compile(
    rf"(?:(?P<stated>(?:_?[12]|_confirm(?:ation)?)?[\"'*]{{0,2}} ?[:=]\**|{_ABOUT}{_IS}:?)"
    rf"|{_ABOUT}{_TO}|(?P<asked>{_ASKED}))?\s{{0,3}}"
    r"(?:[\"'`“‘「](?P<quoted>[^\n]{1,200}?)(?:[\"'`”」](?![a-z0-9])|\Z)"
    r"|(?P<value>[^\s\"“,;。、\u3040-\u9fff]{3,200}))"
)
_NEXT_PARAMETER = re.compile(r"&[a-z_]+=")
_UNWORDLIKE = re.compile(r"[0-9@#$%^&*_+=!~]")
# What people say of a password when they are not giving it.
_SAID_OF_ONE = """
    a about all already also always an and any at awful bad because before being blank broken but
    case changed click correct different due easy empty enter expired false fine for forgotten
    from gone good hard hidden how incorrect insecure invalid just long longer lost mandatory more
    much my necessary never new none not nothing now null off okay old one only optional out over
    please private ready really reset right safe same secret secure sent set short should simple
    something somewhere still stolen string strong stuck sure that the there this too true unknown
    unsafe useless valid very visible weak what when where which with won't wrong yes you your
"""
_REMARKS = frozenset(_SAID_OF_ONE.split())


def find_passwords(plain: str) -> Iterator[Found]:
    for label in _LABEL.finditer(plain):
        if label.lastindex:
            code = _CODE.match(plain, label.end())
            places = (
                [at for at in range(*code.span("value")) if plain[at].isdigit()] if code else []
            )
        else:
            places = list(_password_after(plain, label.end()))
        if places:
            yield Found(PASSWORD, places)


def _password_after(plain: str, at: int) -> range:
    match = _PASSWORD.match(plain, at)
    if match and match["quoted"] and match.start("quoted") > at + 1:
        return range(*match.span("quoted"))
    if not match or not match["value"]:
        return range(0)
    start = match.start("value")
    value = _NEXT_PARAMETER.split(match["value"])[0].rstrip(".?:)]}'")
    word = value.rstrip("!")
    is_verb = word.endswith(("ed", "ing", "ly")) and (match["stated"] or "")[-1:] not in ":="
    is_remark = is_verb or word in _REMARKS or word.startswith(("case-", "non-", "one-", "auto-"))
    is_apart = start > at or not plain[at - 1].isascii()
    is_alone = not plain[match.end() : match.end() + 2].partition("\n")[0].strip()
    if _UNWORDLIKE.search(word) and any(map(str.isalnum, word)):
        is_given = is_apart and (is_alone or not match["asked"]) and "://" not in word
    else:
        is_given = bool(match["stated"]) and word.replace("-", "").isalpha() and not is_remark
    return range(start, start + len(value) if is_given and len(value) > 2 else start)
