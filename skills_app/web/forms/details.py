"""A field for each of a skill's details, of the kind that its schema gives.

A field that is left alone gives back exactly what it was given, and so does a value with no field.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from urllib.parse import quote

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from skills_app.core.arguments import alternatives
from skills_app.core.finding import BadInput
from skills_app.core.skill import UNIT, Schema
from skills_app.core.workflow import placeholders
from skills_app.web.display.values import listed, show_value
from skills_app.web.forms.typed import misfit_words, read_typed
from skills_app.wire.documents import read_json

# A schema may refer to itself. Past these limits, only what has a value gets a field.
_DEEPEST_BLANK = 4
_MOST_BLANKS = 300
_SPARE_ITEMS = 3
_TYPES: dict[type, str] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
}
_ABSENT: Any = object()


@dataclass
class Detail:
    """One field, or a group of them, with the value that it comes to."""

    name: str
    label: str
    # text, number, date, choice, lines, ticks, group or items
    widget: str
    value: Any
    text: str = ""
    hint: str = ""
    error: str = ""
    # Each option's key, its label, and whether it is chosen.
    options: list[tuple[str, str, bool]] = field(default_factory=list)
    parts: list["Detail"] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        return self.value is _ABSENT and not any(each.error for each in self.walk())

    def walk(self) -> Iterator["Detail"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class DetailFields:
    """Put `{{ details }}` in a form. Given its post as `data`, read `errors` and `values`.

    The fields carry the values that they were drawn with, which come back as `shown`. With
    `placeholders`, any field also takes a workflow's `{{name}}`.
    """

    def __init__(
        self,
        schema: Schema,
        prefix: str,
        values: Mapping[str, Any] | None = None,
        data: QueryDict | None = None,
        *,
        placeholders: bool = False,
    ) -> None:
        self.prefix, self.shown = prefix, dict(values or {})
        self._schema, self._data = schema, data or QueryDict()
        self._takes_placeholders, self._blanks_left = placeholders, _MOST_BLANKS
        with suppress(BadInput):
            if isinstance(carried := read_json(self._data.get(prefix) or "null"), dict):
                self.shown = carried
        self._root = self._group(prefix, "", self._shapes(schema, self.shown)[0], self.shown, 0)
        self.fields = self._root.parts

    @property
    def values(self) -> dict[str, Any]:
        """Typed values. An empty field gives none, and a faulty one gives what it had."""
        return {} if self._root.value is _ABSENT else dict(self._root.value)

    @property
    def errors(self) -> list[tuple[str, str]]:
        """Each fault, with the name of the field that it stands beside."""
        return [(each.name, each.error) for each in self._root.walk() if each.error]

    def __str__(self) -> SafeString:
        context = {"details": self, "shown": json.dumps(self.shown, ensure_ascii=False)}
        return render_to_string("forms/details.html", context)

    def _shapes(self, spec: Any, held: Any) -> list[Schema]:
        """What the value may be, with the shape that it has first."""
        shapes = [
            each | {"type": kind}
            for each in alternatives(spec, self._schema) or [{}]
            for kind in listed(each, "type") or [each.get("type") or _implied(each, held)]
            if kind != "null"
        ]
        own = _TYPES.get(type(held), "string") if held is not _ABSENT else None
        return sorted(shapes, key=lambda each: each["type"] != own) or [{"type": "string"}]

    def _detail(self, name: str, label: str, spec: Any, held: Any, depth: int) -> Detail:
        shapes = self._shapes(spec, held)
        shape = shapes[0]
        label = str(shape.get("title") or label)
        self._blanks_left -= held is _ABSENT
        if shape["type"] == "object" and (held is _ABSENT or isinstance(held, dict)):
            group = self._group(name, label, shape, held, depth)
            return self._or_whole(group) if self._takes_placeholders and held is _ABSENT else group
        if shape["type"] == "array" and (held is _ABSENT or isinstance(held, list)):
            detail = self._list(name, label, shape, held, depth)
        else:
            detail = self._single(name, label, shapes, held)
        if not (detail.parts or detail.value is held or detail.value is _ABSENT):
            detail.error = self._misfit(detail.value, spec)
            detail.value = held if detail.error else detail.value
        return detail

    def _group(self, name: str, label: str, shape: Schema, held: Any, depth: int) -> Detail:
        named = shape.get("properties")
        specs = named if isinstance(named, dict) else {}
        given = {} if held is _ABSENT else held
        group, values = Detail(name, label, "group", held), dict(given)
        for key in map(str, specs | given):
            if key not in given and depth and not self._has_room(depth):
                continue
            spec = specs.get(key, shape.get("additionalProperties"))
            title, inner = key.replace("_", " "), f"{name}/{quote(key, safe='')}"
            part = self._detail(inner, title, spec, given.get(key, _ABSENT), depth + 1)
            if key not in specs and (specs or not depth):
                part.hint = _("The skill has no such detail. Empty the field to remove it.")
            group.parts.append(part)
            values[key] = part.value
        if depth and not specs:
            group.parts += self._any_part(name, shape, values)
        values = {key: value for key, value in values.items() if value is not _ABSENT}
        if repr(values) != repr(given):
            group.value = values or _ABSENT
        return group

    def _or_whole(self, group: Detail) -> Detail:
        """Adds a field for a placeholder that stands for every part."""
        whole = self._single(f"{group.name}:whole", _("All of it"), [{"type": "string"}], _ABSENT)
        if whole.text and (group.value is not _ABSENT or not self._is_placeholder(whole.text)):
            whole.error = _("Name where all of it comes from, or fill in its parts, but not both.")
        elif whole.text:
            group.value = whole.text
        group.parts.append(whole)
        return group

    def _any_part(self, name: str, shape: Schema, values: dict[str, Any]) -> list[Detail]:
        """Fields for one more part of a detail whose parts may have any name."""
        key = self._single(f"{name}:name", _("Name"), [{"type": "string"}], _ABSENT)
        shapes = self._shapes(shape.get("additionalProperties"), _ABSENT)
        value = self._single(f"{name}:value", _("Value"), shapes, _ABSENT)
        if key.value is not _ABSENT and value.value is not _ABSENT:
            values[key.value] = value.value
        elif key.text or value.text:
            (value if key.text else key).error = value.error or _("Give both a name and a value.")
        return [key, value]

    def _list(self, name: str, label: str, shape: Schema, held: Any, depth: int) -> Detail:
        given = [] if held is _ABSENT else held
        shapes = self._shapes(shape.get("items"), given[0] if given else _ABSENT)
        if shapes[0]["type"] in ("object", "array") or not all(map(_fits_a_line, given)):
            return self._items(name, label, shape.get("items"), held, depth)
        if not self._takes_placeholders and (options := _options(shapes)):
            return self._ticks(name, label, options, held)
        shown = {show_value(each): each for each in given}
        lines = "\n".join(map(show_value, given))
        detail = Detail(name, label, "lines", held, lines, hint=_("One to a line."))
        if self._is_edited(detail):
            try:
                if self._is_placeholder(detail.text) and "\n" not in detail.text:
                    detail.value = detail.text
                    return detail
                typed = filter(None, map(str.strip, detail.text.split("\n")))
                values = [shown[t] if t in shown else self._read(t, shapes) for t in typed]
                detail.value = values or _ABSENT
            except ValueError as error:
                detail.error = str(error)
        return detail

    def _items(self, name: str, label: str, spec: Any, held: Any, depth: int) -> Detail:
        given = [] if held is _ABSENT else held
        spare = (_SPARE_ITEMS if depth == 1 else 1) if self._has_room(depth) else 0
        detail = Detail(name, label, "items", held)
        for at, item in enumerate([*given, *[_ABSENT] * spare]):
            part = self._detail(f"{name}/{at}", "", spec, item, depth + 1)
            part.label = f"{label} {at + 1}"
            detail.parts.append(part)
        values = [part.value for part in detail.parts if part.value is not _ABSENT]
        if repr(values) != repr(given):
            detail.value = values or _ABSENT
        return detail

    def _ticks(self, name: str, label: str, options: dict[str, Any], held: Any) -> Detail:
        given = [] if held is _ABSENT else held
        options = options | {_key(each): each for each in given}
        detail, ticked = Detail(name, label, "ticks", held), list(map(_key, given))
        if name in self._data and (posted := options.keys() & self._data.getlist(name)) != {
            *ticked
        }:
            ticked = [key for key in dict.fromkeys([*ticked, *options]) if key in posted]
            detail.value = [options[key] for key in ticked] or _ABSENT
        detail.options = [(key, _text(each), key in ticked) for key, each in options.items()]
        return detail

    def _single(self, name: str, label: str, shapes: list[Schema], held: Any) -> Detail:
        detail = Detail(name, label, "text", held, _text(held), str(shapes[0].get(UNIT, "")))
        if not self._takes_placeholders and (options := _options(shapes)):
            options |= {} if held is _ABSENT else {_key(held): held}
            detail.widget, detail.text = "choice", "" if held is _ABSENT else _key(held)
            if self._is_edited(detail):
                detail.value = options.get(detail.text, held) if detail.text else _ABSENT
                if detail.text and detail.text not in options:
                    detail.error = _("Choose one of the allowed values.")
            detail.options = [(k, _text(each), k == detail.text) for k, each in options.items()]
            return detail
        if self._is_edited(detail):
            try:
                detail.value = self._read(detail.text, shapes) if detail.text else _ABSENT
            except ValueError as error:
                detail.error = str(error)
        if len(shapes) == 1 and not self._takes_placeholders:
            detail.widget = _widget(shapes[0], detail.text)
        return detail

    def _is_edited(self, detail: Detail) -> bool:
        """Puts what was typed into the field, and says whether that differs from what was there."""
        shown = detail.text.strip().splitlines()
        detail.text = str(self._data.get(detail.name, detail.text)).replace("\r\n", "\n").strip()
        return detail.text.splitlines() != shown

    def _read(self, text: str, shapes: list[Schema]) -> Any:
        if self._is_placeholder(text):
            return text
        for shape in shapes[:-1]:
            with suppress(ValueError):
                return read_typed(text, shape)
        return read_typed(text, shapes[-1])

    def _is_placeholder(self, value: Any) -> bool:
        return self._takes_placeholders and any(placeholders(value))

    def _has_room(self, depth: int) -> bool:
        return depth < _DEEPEST_BLANK and self._blanks_left > 0

    def _misfit(self, value: Any, spec: Any) -> str:
        if self._is_placeholder(value) or not isinstance(spec, dict):
            return ""
        return misfit_words(value, spec, self._schema)


def _implied(shape: Schema, held: Any) -> str:
    """The type of a schema that names none."""
    if "properties" in shape or "items" in shape:
        return "object" if "properties" in shape else "array"
    return _TYPES.get(type(held), "string")


def _options(shapes: list[Schema]) -> dict[str, Any]:
    """The allowed values by their keys in a form, if every shape lists its own."""
    each_shape = [
        listed(each, "enum")
        or ([each["const"]] if "const" in each else [])
        or ([True, False] if each["type"] == "boolean" else [])
        for each in shapes
    ]
    values = [value for each in each_shape for value in each if value is not None]
    return {_key(value): value for value in values} if all(each_shape) else {}


def _key(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _text(value: Any) -> str:
    if value is _ABSENT:
        return ""
    return show_value(value).strip() or show_value(None)


def _fits_a_line(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(show_value(value).strip().splitlines()) == 1


def _widget(shape: Schema, text: str) -> str:
    if shape["type"] in ("integer", "number"):
        return "text" if "\n" in text else "number"
    if shape.get("format") == "date":
        # A browser empties a date field that it cannot read.
        with suppress(ValueError):
            if not text or date.fromisoformat(text).isoformat() == text:
                return "date"
    return "text"
