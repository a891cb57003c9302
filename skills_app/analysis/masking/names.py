"""People's names, where the words around them say that they are names."""

from collections.abc import Iterator

import regex

from skills_app.analysis.masking.patterns import compiled
from skills_app.analysis.masking.reading import UNSPACED

# Words that follow "I am", "Hello" or "Customer:", or that end a name which has no capitals.
_NOT_NAMES = """
    a about account actually admin again agent all already also am american an and anonymous any
    are as assistant at because been being bot british but by calling can cancel card chinese
    could customer customers did different do does dr economy email english everyone for friend
    from gold good great guest guys has have hello help here hey hi how i i'd i'll i'm i've id if
    in incorrect is it it's just looking madam me member miss missing misspelled misspelt mr mrs
    ms my name need new no none not now null number of ok okay on or order our phone please
    premium really refund regular service silver sir so sorry speaking spelled spelt still support
    sure team thank thanks that the there this to too trying unknown urgent user very vip want was
    we what when where which who why with would wrong yeah yes you your monday tuesday wednesday
    thursday friday saturday sunday
"""
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_REST = rf"{_LETTER}{{0,30}}+(?:['\-](?!s\b){_LETTER}{{1,30}}+){{0,2}}+(?![0-9_@])"
_ALLOWED = rf"(?!(?i:{'|'.join(_NOT_NAMES.split())})\b(?!'[A-Z]))"
_CAPITALISED = rf"{_ALLOWED}\p{{Lu}}{_REST}"
_BETWEEN = r"(?:(?<=\b\p{Lu})\.)? (?:(?:van|von|de|der|den|da|di|del|la|le|bin|al) ){0,2}"
_TITLE = r"(?:(?i:mrs?|ms|miss|mx|dr|prof)\.? )"
_NAME = rf"{_CAPITALISED}(?:{_BETWEEN}{_CAPITALISED}){{0,3}}"
_FULL_NAME = rf"{_CAPITALISED}(?:{_BETWEEN}{_CAPITALISED}){{1,3}}"
_ANY_CASE = rf"{_NAME}|{_ALLOWED}{_LETTER}{_REST}(?: {_ALLOWED}{_LETTER}{_REST}){{0,2}}"
_ENDS = r"(?=\s*(?:[,.;!(<|\n\"')*。]|- |$)| and | here)"

_ROLE = (
    "customer|client|user|passenger|travell?er|guest|patient|recipient|receiver|sender|contact"
    "|buyer|payee|beneficiary|caller|member|driver|owner|(?:card|account)[ _]?holder|attn"
)
_PART = "first|last|full|given|family|middle|sur|maiden|legal|real|billing|shipping"
_IS = r"""["'*]{0,2} ?[:=][ *]{0,4}"""
_RELATIVE = "wife|husband|partner|son|daughter|mother|father|mum|mom|dad|brother|sister|friend"

_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡"
    "蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝"
    "顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄張劉陳楊黃趙吳孫馬羅鄭謝許])"
)
_GIVEN = r"[\p{Han}--[的了我你他她是在想要请和与电手地住订帮吗呢啊先女]]"
_HAN_ENDS = r"(?!\p{Han})"

_CONTEXTS = (
    rf"(?i:\b(?:(?:my|his|her|{_PART}|{_ROLE}|{_RELATIVE})(?:'s)? ?name(?: is|'s)|my name:"
    r"|je m'appelle|me llamo|mi nombre es|mein name ist|ich hei(?:ß|ss)e|меня зовут))"
    rf":? {_TITLE}?(?P<name>{_ANY_CASE})",
    rf"(?i:(?<![a-z])(?:{_PART}|{_ROLE})[ _\-]?name){_IS}[\"']?{_TITLE}?(?P<name>{_ANY_CASE})",
    rf"(?i:(?<![a-z][ _\-]?)(?P<bare>name)|(?<![a-z])(?:{_ROLE})s?|(?:ship|bill)[ _]to){_IS}"
    rf"\[?[\"']?{_TITLE}?(?P<name>{_NAME}){_ENDS}",
    rf"(?i:\b(?:i am|i'm|this is|call me|the name(?: is| of)?|name is|on behalf of"
    rf"|my (?:{_RELATIVE})(?: is|,)?)) {_TITLE}?(?P<name>{_NAME})",
    rf"(?i:\b(?:(?:{_ROLE})(?: is| named| called|,)?|(?:speak|talk|chatt)ing (?:to|with)"
    rf"|helping|assisting|addressed to|belongs to)) (?P<name>{_FULL_NAME})",
    rf"\b(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Mme|Herr|Frau)\.? (?P<name>{_NAME})",
    r"(?i:\b(?:hi|hello|hey|dear|thanks|thank you|regards|sincerely|cheers|welcome back))"
    rf",?\s{{1,2}}(?P<name>{_NAME}){_ENDS}",
    # The answer to a question.
    rf"(?i:\b(?:your|{_PART}) name\b[^\n]{{0,40}}\n(?:(?:sure|yes|ok), )?(?:it's |it is )?)"
    rf"(?P<name>{_NAME}){_ENDS}",
    rf"(?:我叫|[我他她]的?名字?[是叫]|(?:姓名|[收寄][件货]人|联系人)[是为]?) ?"
    rf"(?P<name>{_SURNAME}{_GIVEN}{{1,2}}|{_NAME})",
    rf"(?:我是|(?:名字|姓名|称呼)[^\n]{{0,12}}\n"
    rf"|(?:客户|顾客|用户|乘客|您好|你好)[是为:, ]{{0,2}}"
    rf"|(?i:(?<![a-z][ _\-]?)(?P<bare>name)|{_ROLE}){_IS}[\"']?)"
    rf"(?P<name>{_SURNAME}{_GIVEN}{{1,2}}){_HAN_ENDS}",
    rf"(?:(?<![帮给替为])我叫(?![车了个一外])"
    rf"|(?:姓名|名字|[收寄][件货]人|联系人|(?i:(?:{_PART}|{_ROLE})_?name))"
    rf"{_IS}[\"']?)(?P<name>{_GIVEN}{{1,4}}(?={_HAN_ENDS})|{_NAME})",
    rf"(?<=我姓|免贵姓)(?P<name>{_SURNAME})"
    rf"|(?P<name>{_SURNAME}{_GIVEN}{{0,2}})(?=先生|女士|小姐)",
)
# A "name" among these is a product's or a place's.
_OF_A_THING = regex.compile(r"price|sku|quantity|product|item|rating|hotel|restaurant|arguments")
_OBJECT_BEFORE = regex.compile(r"(?r)(?:\w{1,40}\W{0,6}\{)?[^{}\n]{0,200}")
_OBJECT_AFTER = regex.compile(r"[^{}\n]{0,200}")
_WORD = regex.compile(r"\p{Han}{2}$|\b\p{L}{2,}")


def find_names(cased: str) -> Iterator[tuple[int, int]]:
    """Each name, and each part of one that may be used alone."""
    for match in (each for context in compiled(_CONTEXTS) for each in context.finditer(cased)):
        start, end = match.span("name")
        if match.groupdict().get("bare") and _is_of_a_thing(cased, start, end):
            continue
        yield start, end
        for word in _WORD.finditer(cased, start, end, overlapped=not match["name"].isascii()):
            if not (word[0].islower() and match["name"][0].isupper()):
                yield word.span()


def _is_of_a_thing(cased: str, start: int, end: int) -> bool:
    around = _OBJECT_BEFORE.match(cased, 0, start), _OBJECT_AFTER.match(cased, end)
    text = "".join(each[0] for each in around if each)
    return cased[start - 1] in "\"'" and bool(_OF_A_THING.search(text))
