"""YAML and JSON, read within limits and without guessing at what an unquoted word means."""

import json
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import yaml

from skills_app.core.finding import BadInput, at, bad_input
from skills_app.core.text import storable, storable_data
from skills_app.wire.limits import DEEPEST, LONGEST_LIST, MOST_ALIASED, MOST_VALUES

_NULLS = ("", "~", "null", "Null", "NULL")
_CORE_TAG = "tag:yaml.org,2002:"
_DATA_TAGS = ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")
_HALF_EMOJI = re.compile(r"[\ud800-\udfff]")
_UNSET = object()


class Plain(str):
    """An unquoted YAML scalar. Only its place can tell whether `NO` is false or Norway."""

    __slots__ = ()


class Mapping(dict[str, Any]):
    line: int | None = None


def read_documents(text: str, name: str = "") -> list[Any]:
    """A file of skills, whose author can put half an emoji right.

    JSON is never read as YAML, which would damage its exponents and its emoji.
    """
    suffix = name.lower().rpartition(".")[2]
    if suffix in ("jsonl", "ndjson"):
        return [value for _, value in read_json_lines(text, mend=False)]
    if suffix == "json" or (text.lstrip().startswith(("{", "[")) and _is_json(text)):
        return [read_json(text, mend=False)]
    return read_yaml(text)


def read_json(text: str, *, mend: bool = True) -> Any:
    """Checked JSON data. With `mend`, text that was cut in the middle of an emoji is taken."""
    try:
        value = json.loads(
            text, object_pairs_hook=_without_twins, parse_float=_finite, parse_constant=_finite
        )
        may_have_half = "\\ud" in text or "\\uD" in text or _HALF_EMOJI.search(text)
        if may_have_half and _HALF_EMOJI.search(json.dumps(value, ensure_ascii=False)):
            if not mend:
                raise bad_input("json_half_emoji")
            value = storable_data(value)
    except json.JSONDecodeError as error:
        with at(line=error.lineno):
            raise bad_input("json_invalid", detail=error.msg) from error
    except ValueError as error:
        raise bad_input("json_unstorable") from error
    except RecursionError as error:
        raise bad_input("too_deep", most=DEEPEST) from error
    nested = (dict, list)
    level: list[Any] = [[value]]
    for _ in range(DEEPEST):
        groups = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [e for group in groups for e in group if isinstance(e, nested) and e]):
            return value
    raise bad_input("too_deep", most=DEEPEST)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(written)
    return number


def read_json_lines(text: str, *, mend: bool = True) -> list[tuple[int, Any]]:
    found = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            found += [(number, read_json(line, mend=mend))] if line.strip() else []
        except BadInput as error:
            raise BadInput(*(each.replace(line=number) for each in error.problems)) from error
    return found


def read_yaml(text: str) -> list[Any]:
    builder = _Builder()
    try:
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            builder.take(event)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        with at(line=mark and mark.line + 1):
            if mark and text[mark.index : mark.index + 1] == "\t":
                raise bad_input("yaml_tab") from error
            detail = getattr(error, "problem", None) or getattr(error, "reason", "")
            # The scanner looks ahead, and so can meet its own limit before this one.
            if "nesting depth" in detail:
                raise bad_input("too_deep", most=DEEPEST) from error
            raise bad_input("yaml_invalid", detail=detail) from error
    return [document for document in builder.documents if document is not None]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except json.JSONDecodeError:
        return False
    except (ValueError, RecursionError):
        pass
    return True


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _times)] = Counter(key for key, _value in pairs).most_common(1)
        raise bad_input("key_twice", key=storable(key))
    return found


@dataclass(slots=True)
class _Node:
    value: Any
    anchor: str | None
    # In characters and in levels, with aliases expanded.
    size: int = 1
    height: int = 1
    key: Any = _UNSET
    merged: tuple[Any, ...] = ()


class _Builder:
    """Builds from the parser's events, since PyYAML's own loader has no limits to set."""

    def __init__(self) -> None:
        self.documents: list[Any] = []
        self._open: list[_Node] = []
        self._anchors: dict[str, _Node] = {}
        self._aliased = self._values = 0

    def take(self, event: Any) -> None:
        self._line = event.start_mark.line + 1
        if (tag := getattr(event, "tag", None)) and tag.removeprefix(_CORE_TAG) not in _DATA_TAGS:
            self._refuse("yaml_tag", tag=tag[:100])
        if isinstance(event, yaml.ScalarEvent):
            self._add(_Node(self._scalar(event), event.anchor, len(event.value) + 1))
        elif isinstance(event, yaml.CollectionStartEvent):
            collection: Any = []
            if isinstance(event, yaml.MappingStartEvent):
                collection = Mapping()
                collection.line = self._line
            self._open.append(_Node(collection, event.anchor))
            if len(self._open) > DEEPEST:
                self._refuse("too_deep", most=DEEPEST)
        elif isinstance(event, yaml.CollectionEndEvent):
            self._close(self._open.pop())
        elif isinstance(event, yaml.AliasEvent):
            self._repeat(event.anchor or "")

    def _scalar(self, event: yaml.ScalarEvent) -> str | None:
        if event.style or event.tag == f"{_CORE_TAG}str":
            return str(event.value)
        parent = self._open[-1] if self._open else None
        is_key = parent and isinstance(parent.value, dict) and parent.key is _UNSET
        return None if event.value in _NULLS and not is_key else Plain(event.value)

    def _close(self, node: _Node) -> None:
        for other in node.merged:
            if not isinstance(other, dict):
                self._refuse("yaml_invalid", detail="<< needs a mapping")
            for key, value in other.items():
                node.value.setdefault(key, value)
        self._add(node)

    def _repeat(self, anchor: str) -> None:
        # An anchor is known only once it is closed, so nothing can contain itself.
        if anchor not in self._anchors:
            self._refuse("yaml_alias_unknown", name=anchor)
        node = self._anchors[anchor]
        self._aliased += node.size
        if self._aliased > MOST_ALIASED:
            self._refuse("yaml_alias_bomb")
        if len(self._open) + node.height > DEEPEST:
            self._refuse("too_deep", most=DEEPEST)
        self._add(node)

    def _add(self, node: _Node) -> None:
        self._values += 1
        if self._values > MOST_VALUES:
            self._refuse("too_many_values", most=MOST_VALUES)
        if node.anchor:
            self._anchors[node.anchor] = node
        if not self._open:
            self.documents.append(node.value)
            return
        parent = self._open[-1]
        parent.size, parent.height = parent.size + node.size, max(parent.height, node.height + 1)
        if len(parent.value) >= LONGEST_LIST:
            self._refuse("list_too_long", most=LONGEST_LIST)
        if isinstance(parent.value, list):
            parent.value.append(node.value)
        elif parent.key is _UNSET:
            if not isinstance(node.value, str):
                self._refuse("yaml_key_not_text")
            if node.value in parent.value or (node.value == "<<" and parent.merged):
                self._refuse("key_twice", key=node.value)
            parent.key = node.value
        else:
            if isinstance(parent.key, Plain) and parent.key == "<<":
                parent.merged += (
                    tuple(node.value) if isinstance(node.value, list) else (node.value,)
                )
            else:
                parent.value[str(parent.key)] = node.value
            parent.key = _UNSET

    def _refuse(self, code: str, **args: str | int) -> None:
        with at(line=self._line):
            raise bad_input(code, **args)
