"""Where each argument of a call came from."""

import re
from datetime import date
from typing import Any, get_args

from skills_app.core.conversation import Conversation
from skills_app.core.decision import Origin, Source, Span
from skills_app.core.origins.blanks import is_meant_empty
from skills_app.core.origins.corrections import Claims, find_correction
from skills_app.core.origins.parameter import Parameter, parameters_of
from skills_app.core.origins.passage import Passage, passages_of
from skills_app.core.origins.search import DATE_AND_TIME, Search, search_for
from skills_app.core.origins.spelling import Mention
from skills_app.core.origins.values import is_empty, is_placeholder, looks_invented, same_value
from skills_app.core.skill import Definition

# Deeper values are reported as inferred. Real arguments nest three or four levels.
_DEEPEST = 16

_STRONGEST_FIRST: tuple[Origin, ...] = get_args(Origin)


def find_sources(
    arguments: dict[str, Any], conversation: Conversation, definition: Definition
) -> dict[str, Source]:
    tracer = _Tracer(conversation)
    root = parameters_of(definition)
    values = {name: _Value(value, root.field(name), tracer) for name, value in arguments.items()}
    # Only now is it known which words the call uses, and so which of them correct nothing.
    return {name: tracer.source(value) for name, value in values.items()}


class _Value:
    """An argument or a part of one, with the user's last mention of it."""

    def __init__(self, value: Any, parameter: Parameter, tracer: "_Tracer", depth: int = 0) -> None:
        self.value, self.parameter = value, parameter
        self.too_deep = depth > _DEEPEST
        self.parts: dict[str, _Value] = {}
        self.search: Search | None = None
        self.said: tuple[Passage, Mention] | None = None
        if self.too_deep or is_empty(value):
            return
        if isinstance(value, dict | list | tuple):
            parts = (
                [(str(key), each, parameter.field(str(key))) for key, each in value.items()]
                if isinstance(value, dict)
                else [(str(at), each, parameter.item) for at, each in enumerate(value)]
            )
            self.parts = {key: _Value(each, of, tracer, depth + 1) for key, each, of in parts}
            return
        self.search = search_for(value, parameter, tracer.today)
        self.said = _last_mention(self.search, tracer.users)
        if self.said:
            passage, mention = self.said
            claim = (mention, self.search.peers is None)
            tracer.claims.setdefault(passage.index, []).append(claim)
        elif isinstance(value, str):
            pieces = _pieces(value, tracer.today)
            self.parts = {
                str(at): _Value(each, parameter, tracer, depth + 1)
                for at, each in enumerate(pieces)
            }


class _Tracer:
    def __init__(self, conversation: Conversation) -> None:
        self.today = conversation.today
        self.passages = passages_of(conversation)
        self.users = [passage for passage in self.passages if passage.role == "user"]
        self.claims: Claims = {}

    def source(self, traced: _Value) -> Source:
        value, parameter = traced.value, traced.parameter
        if traced.too_deep:
            return Source(origin="inferred")
        parts = {key: self.source(part) for key, part in traced.parts.items()}
        if is_empty(value):
            # An empty value claims nothing, unless the skill cannot do without one.
            is_lacking = parameter.is_lacking(value)
            if value == "" and parameter.required and not is_lacking:
                is_lacking = not is_meant_empty(parameter, [each.text for each in self.users])
            source = Source(origin="inferred" if is_lacking else "default", placeholder=is_lacking)
        elif traced.search is None:
            source = _weakest(traced, parts).replace(parts=parts)
        else:
            source = self._spoken(traced, traced.search)
            if source.origin == "inferred" and parts:
                source = _weakest(traced, parts).replace(
                    converted=True, placeholder=False, from_example=False
                )
            if value not in parameter.options and is_placeholder(value, parameter.name):
                source = source.replace(placeholder=True)
        if source.origin != "inferred" or source.corrected:
            return source
        if "default" in parameter.schema and same_value(parameter.schema["default"], value):
            return Source(origin="default")
        return source.replace(
            converted=False,
            placeholder=source.placeholder or looks_invented(value),
            from_example=source.from_example
            or any(same_value(each, value) for each in parameter.examples),
        )

    def _spoken(self, traced: _Value, search: Search) -> Source:
        others = self.passages
        source = Source(origin="inferred")
        if traced.said:
            passage, mention = traced.said
            later = [each for each in self.users if each.index > passage.index]
            correction = find_correction(
                passage, mention, later, search, traced.parameter, self.claims
            )
            if correction is None:
                return _source("earlier_turn" if later else "stated", traced.value, *traced.said)
            source = _source("inferred", traced.value, *traced.said).replace(corrected=True)
            # An echo of the value from before the correction went with it.
            others = self.passages[correction.index + 1 :]
        # What the assistant repeats from a tool's result is not only the assistant's word.
        context = [each for each in others if each.role in ("system", "tool")]
        if found := _last_mention(search, context):
            return _source("context", traced.value, *found)
        if found := _last_mention(search, [each for each in others if each.role == "assistant"]):
            return _source("assistant", traced.value, *found)
        return source


def _last_mention(search: Search, passages: list[Passage]) -> tuple[Passage, Mention] | None:
    for passage in reversed(passages):
        if mentions := search.find(passage):
            return passage, mentions[-1]
    return None


def _source(origin: Origin, value: Any, passage: Passage, mention: Mention) -> Source:
    words = passage.text[mention.start : mention.end]
    # "$20" and "2 kg" give 20 and 2 as they stand.
    numerals = re.findall(r"-?[0-9]+(?:\.[0-9]+)?", words)
    as_typed = str(value).strip().lower() == words.lower() or (
        len(numerals) == 1 and same_value(numerals[0], value)
    )
    span = Span(message=passage.index, start=mention.start, end=mention.end)
    return Source(origin=origin, spans=(span,), converted=not as_typed)


def _pieces(text: str, today: date | None) -> list[str]:
    """The parts of a value that may have been said apart: a date and a time, an address's lines."""
    if match := DATE_AND_TIME.fullmatch(text):
        day, time = match.groups()
        if time in ("00:00", "23:59"):
            return [day]
        return [time] if day == str(today) else [day, time]
    pieces = [
        piece for piece in re.split("[,，、;；\n]|(?<=[0-9]) to (?=[0-9])", text) if piece.strip()
    ]
    return pieces if len(pieces) > 1 else []


def _weakest(whole: _Value, parts: dict[str, Source]) -> Source:
    """A whole is as weak as its weakest part. An empty part that may be empty does not count."""
    sources = [
        source
        for key, source in parts.items()
        if source.origin != "default" or not is_empty(whole.parts[key].value)
    ]
    origins = [source.origin for source in sources]
    return Source(
        origin=max(origins, key=_STRONGEST_FIRST.index, default="default"),
        spans=tuple(dict.fromkeys(span for source in sources for span in source.spans)),
        converted=any(source.converted for source in sources),
        from_example=any(source.from_example for source in sources),
        placeholder=any(source.placeholder for source in sources),
        corrected=any(source.corrected for source in sources),
    )
