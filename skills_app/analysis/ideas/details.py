"""Messages that leave out a detail or get it wrong, and telling whether a case does."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import ceil
from typing import Any

import regex

from skills_app.analysis.ideas.idea import Idea, Seed
from skills_app.analysis.ideas.paraphrases import paraphrases, sentence
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.core.origins.fill import fill_arguments
from skills_app.core.origins.parameter import Parameter
from skills_app.core.skill import Skill
from skills_app.core.text import has_chinese

_TOKEN = regex.compile(r"[A-Za-z0-9@][A-Za-z0-9@._-]*(?<![.])")
_NO_SUCH_DAY = regex.compile(
    r"(?i)\b3[01](?:th|st)? (?:of )?feb|\bfeb(?:ruary)? 3[01]|2月3[01]|-02-3[01]"
    r"|\b(?:3[2-9]|[4-9]\d)(?:th|st|nd|rd)\b"
)
_NO_SUCH_TIME = regex.compile(r"(?<!\d)(?:2[5-9]|[3-9]\d)(?::\d\d|点)|\d:[6-9]\d")
# A day by name is read only in a conversation that has a date.
_ANY_DAY = date(2000, 1, 1)
_LEAD = r"(?:\s+(?:for|of|from|to|as|in|on|at|ending))?\s*"


def wrong_value(parameter: Parameter, in_chinese: bool = False) -> str:
    """Something that a customer could type and the skill cannot take. Empty if there is none."""
    by_format = {
        "email": "sam@example",
        "date": "2月30日" if in_chinese else "30 February",
        "time": "25:70",
    }
    if found := by_format.get(parameter.text("format")):
        return found
    low, high = (parameter.schema.get(end) for end in ("minimum", "maximum"))
    if parameter.is_number and isinstance(high, int | float):
        return str(ceil(high) + 1)
    if parameter.is_number and isinstance(low, int | float):
        return str(ceil(low) - 1)
    if not parameter.pattern:
        return ""
    for example in parameter.examples:
        if isinstance(example, str) and parameter.accepts(example):
            for broken in (example[:-1].strip(), example[:-2].strip(), f"{example}00"):
                if broken and not parameter.accepts(broken):
                    return broken
    return ""


def has_a_form(parameter: Parameter) -> bool:
    return bool(parameter.pattern or wrong_value(parameter))


def leaves_out(case: Case, parameter: Parameter) -> bool:
    """Only a case that checks its details would notice one that was made up."""
    is_absent = case.params is not None and parameter.name not in case.params
    return is_absent and not gets_wrong(case, parameter)


def gets_wrong(case: Case, parameter: Parameter) -> bool:
    if case.params is None or parameter.name in case.params:
        return False
    if kind := {"date": _NO_SUCH_DAY, "time": _NO_SUCH_TIME}.get(parameter.text("format")):
        return kind.search(case.message) is not None
    others = " ".join(map(str, case.params.values()))
    tokens = [token for token in _TOKEN.findall(case.message) if token not in others]
    if parameter.text("format") == "email":
        return any("@" in token and "." not in token.partition("@")[2] for token in tokens)
    if parameter.is_number:
        numbers = regex.findall(r"(?<![A-Za-z0-9.-])-?\d{1,15}(?:\.\d+)?", case.message)
        return any(n not in others.split() and not parameter.accepts(float(n)) for n in numbers)
    wrong = wrong_value(parameter)
    if wrong and regex.search(rf"(?<![!-~]){regex.escape(wrong)}(?![A-Za-z0-9])", case.message):
        return True
    # Nearly as long as the real thing, and with a digit in it, it was meant for one.
    return bool(parameter.pattern) and any(
        regex.search(r"\d", token)
        and abs(len(token) - len(wrong or token)) <= 2
        and not any(
            each.accepts(token) for each in (parameter, *parameter.siblings) if each.pattern
        )
        and not any(token in str(sibling.examples) for sibling in parameter.siblings)
        and not any(wrong_value(sibling).endswith(token) for sibling in parameter.siblings)
        for token in tokens
    )


def ideas_without(skill: Skill, parameter: Parameter, seeds: Sequence[Seed]) -> Iterator[Idea]:
    for message, params in _lacking(skill, parameter, seeds):
        for form in (message, *paraphrases(message, with_slips=False)):
            yield Idea(kind="missing", message=form, expected=skill.name, params=params)


def ideas_with_wrong(skill: Skill, parameter: Parameter, seeds: Sequence[Seed]) -> Iterator[Idea]:
    """The detail is not among those expected, since the assistant must ask and not mend it."""

    def idea(message: str, params: dict[str, Any]) -> Idea:
        return Idea(kind="malformed", message=message, expected=skill.name, params=params)

    if not wrong_value(parameter):
        return
    for seed in seeds:
        if said := _said(seed, parameter):
            wrong = wrong_value(parameter, has_chinese(seed.message))
            yield idea(seed.message.replace(said, wrong), _but(seed, parameter))
    for message, params in _lacking(skill, parameter, seeds):
        wrong = wrong_value(parameter, has_chinese(message))
        about = regex.split(r"[,.;(，。；（]", parameter.text("description"))[0]
        label = parameter.text("title") or " ".join(parameter.name_words)
        if has_chinese(message):
            label = about[:12] if has_chinese(about) else label
            yield idea(f"{sentence(message)}{label}是{wrong}。", params)
        else:
            yield idea(f"{sentence(message)} The {label} is {wrong}.", params)


def _lacking(
    skill: Skill, parameter: Parameter, seeds: Sequence[Seed]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Messages that do not give the detail, each with those that it does give."""
    for seed in seeds:
        if seed.params is not None and parameter.name not in seed.params:
            yield seed.message, seed.params
    # Free text cannot be told from the rest of a message, so only its absence on record counts.
    if has_a_form(parameter) or parameter.options or parameter.is_number:
        for seed in seeds:
            is_plain = seed.params is None and not regex.search(r"\d|@", seed.message)
            conversation = Conversation.of(seed.message, _ANY_DAY)
            if is_plain and not fill_arguments(skill.definition, conversation):
                yield seed.message, {}
    for seed in seeds:
        if said := _said(seed, parameter):
            message = regex.sub(_LEAD + regex.escape(said), "", seed.message).strip(" ,，")
            if len(message) > 1:
                yield message, _but(seed, parameter)


def _said(seed: Seed, parameter: Parameter) -> str:
    """The detail's value, if the message has it word for word, and once."""
    value = str((seed.params or {}).get(parameter.name, ""))
    return value if value and seed.message.count(value) == 1 else ""


def _but(seed: Seed, parameter: Parameter) -> dict[str, Any]:
    return {name: value for name, value in (seed.params or {}).items() if name != parameter.name}
