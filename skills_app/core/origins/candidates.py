"""The values in a message that could fill a parameter, written as its schema wants them."""

import re
from collections.abc import Iterator
from datetime import date, time
from itertools import pairwise
from typing import Any

from skills_app.core.origins.amounts import is_introduced, read_amounts
from skills_app.core.origins.choices import asks_about, read_flags, read_options
from skills_app.core.origins.corrections import CUE
from skills_app.core.origins.parameter import Parameter
from skills_app.core.origins.passage import Passage
from skills_app.core.origins.spelling import Mention, flatten
from skills_app.core.origins.values import as_number
from skills_app.core.origins.words import stems

_TOKEN = re.compile(r"[a-z0-9]+(?:[-_/][a-z0-9]+)*")
_PIECE = re.compile("[0-9]+|[a-z]+")
_LONGEST_CODE = 40
# Without a unit in the schema, "2 weeks" could be wanted as 2, 14 or 336.
_NEEDS_UNIT = ("mass", "length", "volume", "data", "duration")
_OTHER_DATE_FORMAT = re.compile("(?:dd|mm)[-/.](?:dd|mm)[-/.]yy|yyyy[/.]?mm|hh:mm")
_PHONE = stems("phone telephone mobile tel")
_HAN_PHONE = "手机号|电话"
_EMAIL = stems("email mail")
# "Is there parking?" asks for a fact, where "Can you gift-wrap it?" asks for a thing.
_ENQUIRY = re.compile(
    r"(?:^|[.!?,] )(?:is|are|does|do they|what|how much)\b[^.!?,]*$|有没有|是不是"
)


def read_candidates(passage: Passage, parameter: Parameter) -> list[Mention]:
    """The values that a message offers for a parameter.

    In the order said. One that is not `sure` cannot be used, but casts doubt on the others.
    """
    if parameter.type == "array":
        parameter = parameter.item
    found = []
    for mention in _read(passage, parameter):
        readings = tuple(each for each in mention.readings if parameter.accepts(each))
        is_first = bool(readings) and readings[0] == mention.readings[0]
        found.append(mention._replace(readings=readings, sure=mention.sure and is_first))
    return sorted(found, key=lambda mention: mention.start)


def _read(passage: Passage, parameter: Parameter) -> Iterator[Mention]:
    if parameter.type == "boolean":
        return _flags(passage, parameter)
    if any(isinstance(each, str) and as_number(each) is None for each in parameter.options):
        return (each for each in read_options(passage, parameter) if each.sure)
    if parameter.is_number or parameter.options:
        return _numbers(passage, parameter)
    if parameter.type not in ("string", ""):
        return iter(())
    if _is_kind(parameter, "date", "2001-02-13", "日期"):
        return _dates(passage, parameter)
    if _is_kind(parameter, "time", "13:45", "时间"):
        return _times(passage, parameter)
    if parameter.text("format") == "email" or _is_headed(parameter, _EMAIL, "邮箱"):
        return (each for each in passage.codes if "@" in each.readings[0])
    if parameter.pattern or _is_headed(parameter, _PHONE, _HAN_PHONE) or _shapes(parameter):
        return _codes(passage, parameter)
    if parameter.unit or parameter.name_words[-1:] == ["amount"]:
        return _numbers(passage, parameter)
    return iter(())


def _is_headed(parameter: Parameter, heads: frozenset[str], chinese: str) -> bool:
    """Whether it is that thing: `phone_number` is a phone number, and `phone_model` is not."""
    words = [each for each in parameter.name_words if each not in ("number", "address", "no")]
    is_english = bool(stems(" ".join(words[-1:])) & heads)
    return is_english or re.search(f"(?:{chinese})$", parameter.name) is not None


def _is_kind(parameter: Parameter, kind: str, sample: str, chinese: str) -> bool:
    if parameter.text("format"):
        return parameter.text("format") == kind
    if parameter.pattern:
        return parameter.accepts(sample) and not parameter.accepts(re.sub(r"\W", "", sample))
    if examples := [each for each in parameter.examples if isinstance(each, str)]:
        shape = re.sub("[0-9]", "[0-9]", sample)
        return any(re.fullmatch(shape, each) for each in examples)
    return _is_headed(parameter, stems(kind), chinese) or parameter.name_words[:2] == [kind, "of"]


def _dates(passage: Passage, parameter: Parameter) -> Iterator[Mention]:
    if not _OTHER_DATE_FORMAT.search(parameter.text("description").lower()):
        for mention in passage.dates:
            yield mention._replace(readings=tuple(map(date.isoformat, mention.readings)))


def _times(passage: Passage, parameter: Parameter) -> Iterator[Mention]:
    description = parameter.text("description").lower()
    precision = "seconds" if "mm:ss" in description else "minutes"
    for mention in passage.times if "yyyy" not in description else ():
        readings = tuple(time.isoformat(each, precision) for each in mention.readings)
        yield mention._replace(readings=readings)


def _flags(passage: Passage, parameter: Parameter) -> Iterator[Mention]:
    for mention in read_flags(passage, parameter):
        if mention.sure and not _ENQUIRY.search(passage.before(mention, 60)):
            yield mention


def _numbers(passage: Passage, parameter: Parameter) -> Iterator[Mention]:
    if parameter.dimension in _NEEDS_UNIT and not parameter.unit:
        return
    if parameter.type != "string" and not parameter.dimension and _shapes(parameter):
        for code in _codes(passage, parameter):
            if (number := as_number(code.readings[0])) is not None:
                yield code._replace(readings=(int(number),))
    amounts = read_amounts(passage, parameter)
    is_answer = len(amounts) == 1 and _is_asked(passage, parameter)
    bare = {each.start for each in passage.quantities if not each.readings[0].units}
    for mention in amounts:
        readings = tuple(_typed(number, parameter) for number in mention.readings)
        is_bare = mention.start in bare
        if mention.sure or (is_answer and is_bare):
            # Unless the schema says, 20% could be wanted as 20 or as 0.2.
            is_open = not parameter.unit and len(set(filter(parameter.accepts, readings))) > 1
            yield mention._replace(readings=readings, sure=not is_open)
        elif is_bare and CUE.search(passage.before(mention, 20)):
            # "Make that 3" changes a number, which may be this one.
            yield mention._replace(readings=readings, sure=_is_only_number(parameter))


def _is_only_number(parameter: Parameter) -> bool:
    return not any(other.is_number for other in parameter.siblings)


def _is_asked(passage: Passage, parameter: Parameter) -> bool:
    prompt = passage.prompt
    if prompt is None:
        return False
    is_count = parameter.dimension in ("count", "people") and _is_only_number(parameter)
    asks_count = re.search("how many|几[个件位人张份]|多少[个件位人张份]", prompt.flat) is not None
    return (is_count and asks_count) or asks_about(prompt, parameter.own_topics)


def _typed(number: float, parameter: Parameter) -> Any:
    plain = int(number) if number % 1 == 0 else number
    return str(plain) if parameter.type == "string" else plain


def _shapes(parameter: Parameter) -> list[str]:
    """The parameter's examples that are codes."""
    examples = [str(each) for each in parameter.examples if isinstance(each, str | int)]
    return [
        each
        for each in dict.fromkeys(examples)
        if len(each) > 3 and each.isascii() and _TOKEN.fullmatch(each.lower())
        if re.search("[0-9]", each)
    ]


def _codes(passage: Passage, parameter: Parameter) -> Iterator[Mention]:
    is_phone = _is_headed(parameter, _PHONE, _HAN_PHONE)
    examples = _shapes(parameter)
    # A pattern that lets an ordinary word through cannot pick out a value.
    has_pattern = bool(parameter.pattern) and not any(map(parameter.accepts, ("word", "Word")))
    free = 0
    for mention in _stretches(passage):
        if mention.start < free:
            continue
        said: str = mention.readings[0]
        spellings = [_like(example, said) for example in examples]
        if has_pattern:
            spellings += _spellings(said, passage.text[mention.start : mention.end])
        elif is_phone and re.fullmatch(r"\+?[0-9]{10,15}", said):
            spellings.append(said)
        code = next((each for each in spellings if each and parameter.accepts(each)), None)
        if code and not _is_something_else(passage, mention, parameter):
            free = mention.end
            yield mention._replace(readings=(code,))


def _stretches(passage: Passage) -> list[Mention]:
    """What could be a code, longest first: a run of digit groups, a word, or two as in SW1A 1AA."""
    digits = passage.digits
    tokens = [each for each in _TOKEN.finditer(digits.text) if len(each[0]) <= _LONGEST_CODE]
    found = [digits.mention(*each.span(), [each[0]]) for each in tokens]
    for one, other in pairwise(tokens):
        pair = digits.text[one.start() : other.end()]
        mention = digits.mention(one.start(), other.end(), [pair])
        # Letters before a space are a prefix only in capitals: "ORD 1042", not "order 1042".
        is_word = one[0].isalpha() and not passage.text[mention.start : mention.end].isupper()
        if pair == f"{one[0]} {other[0]}" and not other[0].isalpha() and not is_word:
            found.append(mention)
    # Some of a phone number's groups, or of an address, are not a code of their own.
    inside = {at for code in passage.codes for at in range(code.start + 1, code.end)}
    whole = [each for each in found if not {each.start, each.end} & inside]
    return sorted([*whole, *passage.codes], key=lambda each: (each.start, -each.end))


def _like(example: str, said: str) -> str:
    """What was said in the example's case and punctuation, if it has the example's shape."""
    wanted, pieces = _PIECE.findall(example.lower()), _PIECE.findall(said)
    if len(wanted) != len(pieces):
        return ""
    for one, other in zip(wanted, pieces, strict=True):
        if one.isdigit() != other.isdigit() or len(one) != len(other):
            return ""
    # Letters are a fixed prefix, unless there are too few to spell anything.
    if len(wanted[0]) > 2 and wanted[0].isalpha() and wanted[0] != pieces[0]:
        return ""
    characters = iter("".join(pieces))
    code = "".join(next(characters) if each.isalnum() else each for each in example)
    return code.upper() if example.isupper() else code


def _spellings(said: str, typed: str) -> list[str]:
    if not re.search("[0-9]", said):
        return [typed] if typed.isupper() and len(typed) > 2 else []
    pieces = _PIECE.findall(said)
    forms = [said, "".join(pieces), "-".join(pieces), f"#{said}"]
    as_typed = [typed] if typed.isascii() and flatten(typed) == said else []
    return [*as_typed, *map(str.upper, forms), *forms]


def _is_something_else(passage: Passage, mention: Mention, parameter: Parameter) -> bool:
    """Whether it is a date, a price or a count that happens to have the right shape."""
    said: str = mention.readings[0]
    if is_introduced(passage, mention, parameter):
        return False
    measures = [each for each in passage.quantities if each.readings[0].units]
    if any(map(mention.overlaps, [*passage.dates, *passage.times, *measures])):
        return True
    is_plain_number = said.isdigit() and len(said) < 5 and said[0] != "0"
    return is_plain_number and not _is_asked(passage, parameter)
