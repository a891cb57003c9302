"""How each kind of value is looked for in a message, and what else could stand in its place."""

import math
import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from skills_app.core.origins.amounts import read_amounts
from skills_app.core.origins.choices import is_everyday_word, read_flags, read_options
from skills_app.core.origins.dates import ANY_YEAR
from skills_app.core.origins.parameter import Parameter
from skills_app.core.origins.passage import Passage
from skills_app.core.origins.phrases import Sought
from skills_app.core.origins.quantities import Quantity
from skills_app.core.origins.spelling import Mention
from skills_app.core.origins.values import as_number

Reader = Callable[[Passage], list[Mention]]

DATE_AND_TIME = re.compile(r"([0-9-]{10})[T ]([0-9]{2}:[0-9]{2})(?::[0-9.]+)?(?:Z|[+-][0-9:]+)?")

# Longer text is never a date or an amount.
_SHORT = 40
_LARGEST = 10**18
_AROUND_AMOUNTS = re.compile(
    r"(?:[-~+<>= ]|to|and|or|more|less|over|under|到|至|以上|以下|以内|左右|之间)*"
)
_UP_TO = re.compile(" ?[-~到至] ?[0-9]")
_AT_LEAST = re.compile("以上|至少|高于|超过|over|more|above|least|>|\\+")
_AT_MOST = re.compile("以下|以内|最多|低于|under|less|below|most|<")


class Search(NamedTuple):
    # Where a message gives the value.
    find: Reader
    # Where it gives any value of the same kind. None for free text, which has no such shape.
    peers: Reader | None = None
    # Whether a later value of the kind replaces it unasked. Two order numbers may both be meant.
    exclusive: bool = False


def search_for(value: Any, parameter: Parameter, today: date | None) -> Search:
    if isinstance(value, bool):
        return _among(lambda passage: read_flags(passage, parameter), lambda said: said == value)
    number = as_number(value)
    if number is not None and abs(number) >= _LARGEST:
        value, number = f"{number:f}", None
    sought = Sought(Passage(str(value).strip(), today), parameter)
    if number is not None:
        return _for_number(float(number), sought, parameter)
    if measured := _by_meaning(sought.value):
        return measured._replace(find=lambda said: measured.find(said) or sought.typed(said))
    if DATE_AND_TIME.fullmatch(sought.value.text):
        return Search(sought.typed)
    if value in parameter.options and sought.value.stems:
        choice = _among(lambda said: read_options(said, parameter), lambda said: said == value)
        return choice._replace(
            find=lambda passage: choice.find(passage) or _misspelt(passage, sought, choice)
        )
    if sought.is_code:
        return Search(sought.find, lambda passage: _shaped(passage, sought.flat))
    return Search(sought.find)


def _for_number(number: float, sought: Sought, parameter: Parameter) -> Search:
    amount = _among(
        lambda passage: read_amounts(passage, parameter), lambda said: _is_close(said, number)
    )
    if number % 1:
        return amount
    if title := parameter.title_of(int(number)):
        named = Sought(Passage(title, None), parameter)
        return Search(lambda passage: amount.find(passage) or named.find(passage))
    # A long number is read as a code wherever it stands, even when it measures something.
    could_be_code = abs(number) >= (10**8 if parameter.dimension else 1000)
    if not could_be_code:
        return amount
    return Search(
        lambda passage: amount.find(passage) or sought.find(passage),
        lambda passage: _shaped(passage, sought.flat),
    )


def _among(read: Reader, fits: Callable[[Any], bool]) -> Search:
    def find(passage: Passage) -> list[Mention]:
        return [mention for mention in read(passage) if any(map(fits, mention.readings))]

    return Search(find, read, exclusive=True)


def _misspelt(passage: Passage, sought: Sought, choice: Search) -> list[Mention]:
    """An option in a spelling that `read_options` does not know, unless it read another there."""
    found = sought.respelt(passage) if len(sought.flat) > 3 else []
    others = choice.peers(passage) if found and choice.peers else []
    return [
        each
        for each in found[-1:]
        if not any(map(each.overlaps, others)) and not is_everyday_word(passage, each, sought.flat)
    ]


def _is_close(said: float, number: float) -> bool:
    """A conversion may be rounded: 5 lb is 2268 g, or 2.27 kg."""
    is_converted = round(said, 3) != said
    return said == number or (is_converted and math.isclose(said, number, rel_tol=0.005))


def _by_meaning(written: Passage) -> Search | None:
    """For text that is itself a date, a time, an amount or a range."""
    could_be = len(written.flat) <= _SHORT and re.search("[0-9]", written.flat)
    if not could_be or DATE_AND_TIME.fullmatch(written.text):
        return None
    whole = (0, len(written.text))
    if days := next((each.readings for each in written.dates if each[:2] == whole), None):
        return _among(lambda passage: passage.dates, lambda said: _same_day(said, days))
    if times := next((each.readings for each in written.times if each[:2] == whole), None):
        # A model writes the 24-hour clock, so its 7:30 is the morning.
        return _among(lambda passage: passage.times, lambda said: said == times[0])
    amounts = written.quantities
    edges = [0, *(edge for each in amounts for edge in each[:2]), len(written.text)]
    rest = "".join(
        written.flat[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    if any(each.readings[0].units for each in amounts) and _AROUND_AMOUNTS.fullmatch(rest):
        return Search(
            lambda passage: _same_amounts(passage, written),
            lambda passage: _same_unit(passage, written),
        )
    return None


def _same_day(said: date, days: tuple[date, ...]) -> bool:
    years = {day.year for day in days if (day.month, day.day) == (said.month, said.day)}
    return said.year in years or (bool(years) and ANY_YEAR in (said.year, *years))


def _same_amounts(passage: Passage, written: Passage) -> list[Mention]:
    """Finds "50-100元" in 五十到一百块之间, "2 kg" in "two kilos"."""
    wanted = [each.readings[0] for each in written.quantities]
    found = []
    for at in range(len(passage.quantities) - len(wanted) + 1):
        run = passage.quantities[at : at + len(wanted)]
        said = [each.readings[0] for each in run]
        mention = Mention(run[0].start, run[-1].end)
        if not all(map(_same_amount, said, wanted)) or run[-1].start - run[0].end > 6:
            continue
        # A bare 5 is too common to stand for "5 stars".
        is_telling = len(said) > 1 or said[0].units or said[0].number not in range(10)
        if is_telling and not _says_more(passage, mention, written):
            found.append(mention)
    return found


def _says_more(passage: Passage, mention: Mention, written: Passage) -> bool:
    """Whether the words around make it one end of a range, or bound it the other way."""
    before, after = passage.before(mention, 3), passage.after(mention, 4)
    if re.search("[0-9] ?[-~到至] ?$", passage.before(mention, 4)) or _UP_TO.match(after):
        return True
    around = before + after[:3]
    opposites = ((_AT_LEAST, _AT_MOST), (_AT_MOST, _AT_LEAST))
    is_opposed = any(one.search(written.flat) and other.search(around) for one, other in opposites)
    return is_opposed and "不" not in around


def _same_amount(said: Quantity, wanted: Quantity) -> bool:
    if not said.units or not wanted.units:
        return said.number == wanted.number
    return any(
        one.dimension == other.dimension
        and _is_close(round(said.number * one.size / other.size, 6), wanted.number)
        for one in said.units
        for other in wanted.units
    )


def _same_unit(passage: Passage, written: Passage) -> list[Mention]:
    units = {unit for each in written.quantities for unit in each.readings[0].units[:1]}
    return [each for each in passage.quantities if units.intersection(each.readings[0].units[:1])]


def _shape_of(example: str) -> str:
    """A pattern for codes that look like this one: "A-1042" gives a letter, a dash, four digits."""
    return re.sub("[0-9a-z]", lambda m: "[0-9]" if m[0].isdigit() else "[a-z]", re.escape(example))


def _shaped(passage: Passage, code: str) -> list[Mention]:
    if "@" in code:
        return [each for each in passage.codes if "@" in each.readings[0]]
    digits = re.sub(r"[ ()+-]", "", code)
    if digits.isdigit() and len(digits) > 8:
        return [each for each in passage.codes if each.readings[0].lstrip("+").isdigit()]
    pattern = f"(?<![a-z0-9]){_shape_of(code[:_SHORT])}(?![a-z0-9])"
    return [
        passage.digits.mention(*match.span(), [match[0]])
        for match in re.finditer(pattern, passage.digits.text)
    ]
