"""What each cell of a case's row means. The pages' forms take the same spellings."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from typing import Any, get_args

from skills_app.core.case import ASK_BACK, Kind
from skills_app.core.conversation import Conversation, Message, Role
from skills_app.core.finding import BadInput, bad_input
from skills_app.core.skill import NO_SKILL, Schema
from skills_app.core.text import gist
from skills_app.formats.scalars import as_list, as_text, settle
from skills_app.formats.shown import ShownDate
from skills_app.formats.skills.names import machine_name
from skills_app.wire.documents import Plain, read_json
from skills_app.wire.traces import WireMessage, read_wire

_NO_SKILL = {"none", "noskill", "null", "na", "-"}
_NO_SKILL |= {"无", "没有", "不调用", "无技能", "不触发", "不用技能"}
_ASK_BACK = {"askback", "ask", "clarify", "追问", "反问", "澄清"}
_BETWEEN_LABELS = re.compile(r"[|｜,，;；、+\n]| or ")
_KINDS: dict[Kind, str] = {
    "typical": "typical positive normal 典型 正例 正常",
    "negative": "negative 负例 反例",
    "boundary": "boundary edge 边界",
    "multi-intent": "multiintent multi severalrequests 多意图 多个诉求",
}
_ROLES: dict[Role, str] = {
    "user": "user customer human 用户 顾客 客户",
    "assistant": "assistant agent bot ai 助手 客服",
    "system": "system 系统",
    "tool": "tool 工具",
}
_ROLE_NAMES = {name: role for role, names in _ROLES.items() for name in names.split()}
_CALL = ("tool call", "工具调用")
_SPEAKER = re.compile(rf"^[^\S\n]*({'|'.join([*_ROLE_NAMES, *_CALL])})\s*[:：] ?", re.I | re.M)
_CALLED = re.compile(r"([^\s{]+)\s*(\{.*\})?", re.DOTALL)
_NAMED = re.compile(r"(^|[;；,，&\s])([^\W\d][\w.-]*+)[ \t]*[=＝][ \t]*")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'|“[^”]*”""")
_NOT_CHECKED = ("-", "—", "/", "n/a")
_MONTH_NAMED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T].*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: .*)?")


class SkillNames:
    """Finds a skill by its name or its title, however that is capitalised or spaced."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        self._titles = titles
        self._suggestions: dict[str, str] = {}
        self._titled = set(titles.values())

    @cached_property
    def _spellings(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, title in self._titles.items():
            for spelling in filter(None, (name, title)):
                found.setdefault(gist(spelling), set()).add(name)
        return found

    def find(self, written: str) -> str | None:
        if written in self._titles:
            return written
        # “order|status” is two skills, even where a third is called order_status.
        if _BETWEEN_LABELS.search(written) and written not in self._titled:
            return None
        found = self._spellings.get(gist(written))
        names = sorted(found or self._spellings.get(gist(machine_name(written))) or ())
        if len(names) > 1:
            raise bad_input("skill_ambiguous", name=written, names=", ".join(names))
        return names[0] if names else None

    def nearest(self, written: str) -> str:
        from rapidfuzz import fuzz, process

        if written not in self._suggestions:
            spellings = self._spellings
            best = process.extractOne(
                gist(written), spellings.keys(), scorer=fuzz.ratio, score_cutoff=65
            )
            self._suggestions[written] = min(spellings[best[0]]) if best else ""
        return self._suggestions[written]


def read_label(text: str, names: SkillNames) -> tuple[tuple[str, ...], bool, bool]:
    """The skills, whether asking back is right, and whether all the skills are wanted."""
    text = text.strip()
    if not text:
        raise bad_input("label_empty")
    if text != NO_SKILL and text != ASK_BACK and (name := names.find(text)):
        return (name,), False, False
    skills, ask_back = [], False
    parts = [part.strip().strip(" \"'[]") for part in _BETWEEN_LABELS.split(text)]
    for part in filter(None, parts):
        if part not in (NO_SKILL, ASK_BACK) and (name := names.find(part)):
            skills.append(name)
        elif gist(part) in _ASK_BACK:
            ask_back = True
        elif gist(part) not in _NO_SKILL:
            if near := names.nearest(part[:100]):
                raise bad_input("skill_misspelt", name=part[:100], near=near)
            raise bad_input("skill_unknown", name=part[:100])
        elif len(parts) > 1:
            raise bad_input("label_mixed")
    return tuple(dict.fromkeys(skills)), ask_back, "+" in text


def read_params(text: str, schemas: Iterable[Schema]) -> dict[str, Any] | None:
    """JSON, or `name=value` pairs whose types come from the skill."""
    text = text.strip()
    if not text or text.lower() in _NOT_CHECKED:
        return None
    if text.startswith(("{", "｛")):
        if '"' not in text:
            # Autocorrect curls the quotation marks, and Python prints single ones.
            text = re.sub("[“”]", '"', text) if re.search("[“”]", text) else text.replace("'", '"')
        return dict(read_json(text))
    properties = {name: spec for schema in schemas for name, spec in schema.items()}
    starts = list(_pair_starts(text, properties))
    if not starts or text[: starts[0].start()].strip():
        raise bad_input("params_unreadable", value=text[:100])
    params = {}
    ends = [*(each.start() for each in starts[1:]), len(text)]
    for start, end in zip(starts, ends, strict=True):
        if (name := start[2]) in params:
            raise bad_input("key_twice", key=name)
        written = text[start.end() : end].strip().rstrip(";；,，").rstrip()
        params[name] = read_value(written, properties.get(name, {}))
    return params


def _pair_starts(text: str, properties: Mapping[str, Schema]) -> Iterator[re.Match[str]]:
    """Spaces and ampersands also occur in values, so they only begin a parameter that exists."""
    position = previous = 0
    while named := _NAMED.search(text, position):
        before = text[previous : named.start(2)].rstrip(" \t")
        position = previous = named.end()
        if named.start() == 0 or before.endswith((*";；,，\n",)) or named[2] in properties:
            yield named
            if quoted := _QUOTED.match(text, position):
                position = quoted.end()


def read_value(text: str, spec: Schema) -> Any:
    if _QUOTED.fullmatch(text):
        return text[1:-1]
    # A placeholder, which no JSON begins like.
    if text.startswith("{{"):
        return text
    types = as_list(spec.get("type"))
    if text.startswith(("[", "{")) and "string" not in types:
        return read_json(text)
    if "array" in types:
        return settle([Plain(item.strip()) for item in re.split("[,，、]", text)], spec)
    return settle(Plain(text), spec)


def read_history(text: str, fault: str = "history_unreadable") -> tuple[Message, ...]:
    """A JSON list of messages, or lines that each begin with who speaks."""
    text = text.strip()
    turns = read_json(text) if re.match(r"\[\s*[{\]]", text) else _turns(text, fault)
    try:
        read = [read_wire(WireMessage, _with_usual_role(turn)) for turn in turns]
    except BadInput as error:
        raise bad_input(fault) from error
    return tuple(message for each in read for message in each.messages())


def read_messages(text: str) -> tuple[Message, ...]:
    """A whole conversation, up to where the assistant has to decide."""
    whole = Conversation(messages=read_history(text, "messages_unreadable"))
    if whole != whole.unanswered:
        raise bad_input("messages_answered")
    return whole.messages


def _turns(lines: str, fault: str) -> list[dict[str, Any]]:
    """A call belongs to the assistant's message before it, if there is one."""
    before, *pieces = _SPEAKER.split(lines)
    if before.strip():
        raise bad_input(fault)
    turns: list[dict[str, Any]] = []
    for speaker, text in zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True):
        if speaker.lower() not in _CALL:
            turns.append(_with_usual_role({"role": speaker, "content": text}))
            continue
        if not (called := _CALLED.fullmatch(text)):
            raise bad_input("call_unreadable")
        # Refused here, since model servers refuse arguments that are not JSON.
        read_json(arguments := called[2] or "{}")
        if not turns or turns[-1]["role"] != "assistant":
            turns.append({"role": "assistant"})
        turns[-1].setdefault("tool_calls", []).append({"name": called[1], "arguments": arguments})
    return turns


def _with_usual_role(turn: Any) -> Any:
    role = _ROLE_NAMES.get(str(turn.get("role")).lower()) if isinstance(turn, dict) else None
    return turn | {"role": role} if role else turn


def read_assistants(text: str) -> tuple[str, ...]:
    """Names, as a JSON list or with a separator between them."""
    names = read_json(text) if text.lstrip().startswith("[") else _BETWEEN_LABELS.split(text)
    return tuple(sorted({as_text(name, "assistants").strip() for name in names} - {""}))


def read_kind(text: str) -> Kind | None:
    if not text.strip():
        return None
    for kind, names in _KINDS.items():
        if gist(text) in names.split():
            return kind
    raise bad_input("kind_unknown", value=text[:50], kinds=", ".join(get_args(Kind)))


def read_date(text: str) -> date | None:
    if isinstance(text, ShownDate):
        return text.day
    text = text.strip()
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = map(int, match.groups())
    elif match := _YEAR_LAST.fullmatch(text):
        month, day = sorted(map(int, match.groups()[:2]))
        year = int(match[3])
        if month != day <= 12:
            raise bad_input("date_ambiguous", value=text)
    elif text:
        return _named_date(text[:50])
    else:
        return None
    try:
        return date(year, month, day)
    except ValueError as error:
        raise bad_input("date_unreadable", value=text[:50]) from error


def _named_date(text: str) -> date:
    for spelling in _MONTH_NAMED:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-,. ]+", " ", text), spelling).date()
    raise bad_input("date_unreadable", value=text)
