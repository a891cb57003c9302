"""One parameter as a form row. Keywords that it has no field for pass through untouched."""

import re
from collections.abc import Iterable
from copy import deepcopy
from itertools import groupby
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.core.skill import UNIT, USER_MUST_SAY, Schema
from skills_app.core.text import fold
from skills_app.formats.cases.cells import read_value
from skills_app.formats.cases.write import write_value
from skills_app.formats.skills.names import machine_name
from skills_app.web.display.values import KIND_NAMES, KINDS, item_spec, kind_of, listed
from skills_app.web.forms.base import Text, as_validation_error
from skills_app.web.forms.rows import Row, Setting
from skills_app.web.forms.typed import misfit_words

_KEYWORDS = {
    "title": "title",
    "description": "description",
    "unit": UNIT,
    "must_say": USER_MUST_SAY,
    "minimum": "minimum",
    "maximum": "maximum",
}
_FITS = {"integer": int, "number": int | float, "boolean": bool}
_ITEM_KINDS = [(kind, name) for kind, name in KIND_NAMES.items() if kind not in ("list", "choice")]
# The fields that say what a value may be. A fault that was imported stops no other edit.
_RULES = {"kind", "item_kind", "options", "examples", "same_shape", "default", "minimum", "maximum"}
# A browser sends nothing for a number field that holds a slip of the finger.
_DIGITS = forms.TextInput({"inputmode": "decimal"})


class ParameterRow(Row):
    template_name = "forms/parameter.html"
    main = "name"

    title = forms.CharField(label=_("Title"), required=False)
    name = forms.CharField(label=_("Machine name"), required=False, max_length=200)
    # Its name in the draft, so that examples can follow it to another.
    saved_as = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    kind = forms.ChoiceField(label=_("Kind"), choices=KIND_NAMES)
    description = Text(label=_("What it is"))
    required = forms.BooleanField(label=_("Required"), required=False)
    must_say = forms.BooleanField(label=_("The customer must say this"), required=False)
    options = Text(label=_("Allowed values, one per line"), placeholder=" ")
    examples = Text(label=_("Example values, one per line"))
    same_shape = forms.BooleanField(
        label=_("Must have the same shape as the examples"), required=False
    )
    item_kind = forms.ChoiceField(label=_("In a list, each item is"), choices=_ITEM_KINDS)
    default = Text(label=_("If not given"))
    unit = forms.CharField(label=_("Unit"), required=False, max_length=50)
    minimum = forms.FloatField(label=_("At least"), required=False, widget=_DIGITS)
    maximum = forms.FloatField(label=_("At most"), required=False, widget=_DIGITS)

    def __init__(self, data: QueryDict | None, prefix: str, item: Any, setting: Setting) -> None:
        super().__init__(data, prefix, item, setting)
        self.follows_title = False
        is_untitled = item and not item["spec"].get("title")
        title = (
            item["name"].replace("_", " ") if item and is_untitled else _("Such as “Order number”")
        )
        self.fields["title"].widget.attrs["placeholder"] = title
        self.fields["name"].widget.attrs["placeholder"] = _("Made from the title")

    def shown(self, item: Any) -> dict[str, Any]:
        spec = _spec(item)
        inner = item_spec(spec)
        return {field: spec.get(keyword) for field, keyword in _KEYWORDS.items()} | {
            "name": item.get("name"),
            "saved_as": item.get("name"),
            "required": item.get("required"),
            "kind": kind_of(spec) if item else None,
            "item_kind": "text" if inner is spec or kind_of(inner) == "choice" else kind_of(inner),
            "options": "\n".join(write_value(each, inner) for each in listed(inner, "enum")),
            "examples": "\n".join(write_value(each, spec) for each in listed(spec, "examples")),
            "same_shape": "pattern" in spec and spec["pattern"] == _shape(spec),
            "default": write_value(spec["default"], spec) if "default" in spec else "",
        }

    def clean(self) -> None:
        if self.errors:
            return
        typed = self.cleaned_data
        if self.edits.keys() - {"name", "saved_as", "required"} or not typed["original"]:
            self.spec = self._edited_spec()
        else:
            self.spec = typed["original"].get("spec")
        if self.errors:
            return
        if self.edits.keys() & _RULES:
            self._check_rules()
        if not typed["name"] and typed["title"]:
            typed["name"], self.follows_title = machine_name(typed["title"]).lower(), True
        elif not typed["name"] and self._holds_more():
            self.add_error("title", _("Give this detail a title, or remove it with ×."))

    def item(self) -> dict[str, Any]:
        return {key: self.cleaned_data[key] for key in ("name", "required")} | {"spec": self.spec}

    def _holds_more(self) -> bool:
        return self.spec != KINDS["text"] or bool(self.cleaned_data["required"])

    def _check_rules(self) -> None:
        typed, spec, edits = dict(self.cleaned_data), self.spec, self.edits
        kind, least, most = typed["kind"], typed["minimum"], typed["maximum"]
        if kind == "choice" and not spec.get("enum"):
            self.add_error("options", _("List the values to choose from, one per line."))
        elif kind == "text" and spec.get("enum") and "options" not in edits:
            self.add_error("options", _("Empty this, or choose the kind “One of a list”."))
        for limit in ("minimum", "maximum"):
            is_set = typed[limit] is not None and edits.keys() & {limit, "kind"}
            if is_set and kind not in ("integer", "number", "other"):
                self.add_error(limit, _("Only numbers have limits. Empty this field."))
        if least is not None and most is not None and least > most:
            self.add_error("minimum", _("This is above “At most”, so no value would be allowed."))
        if self.errors:
            return
        for field, values, holder in (
            ("options", listed(item_spec(spec), "enum"), item_spec(spec)),
            ("examples", listed(spec, "examples"), spec),
            ("default", [spec.get("default")], spec),
        ):
            faults = (misfit_words(each, holder, {}) for each in values if each is not None)
            if fault := next(filter(None, faults), ""):
                self.add_error(field, fault)

    def _edited_spec(self) -> Any:
        original, edits, typed = self.cleaned_data["original"], self.edits, dict(self.cleaned_data)
        spec = deepcopy(_spec(original))
        is_retyped = bool(edits.keys() & {"kind", "item_kind"})
        if "kind" in edits:
            _retype(spec, typed["kind"])
        if typed["kind"] == "list" and (is_retyped or "items" not in spec):
            spec["items"] = _retype(
                dict(inner) if (inner := item_spec(spec)) is not spec else {}, typed["item_kind"]
            )
            spec.pop("enum", None)
        for field in (each for each in _KEYWORDS if each in edits):
            _put(spec, _KEYWORDS[field], _tidy(edits[field]))
        for field, holder, keyword in (
            ("options", item_spec(spec), "enum"),
            ("examples", spec, "examples"),
        ):
            if field in edits or is_retyped:
                _put(holder, keyword, self._values(field, typed[field].split("\n"), holder))
        if "default" in edits or is_retyped:
            spec.pop("default", None)
            for value in self._values("default", [typed["default"]], spec):
                spec["default"] = value
        if typed["same_shape"] and not _shape(spec):
            self.add_error("examples", _("Give an example value to take the shape from."))
        elif typed["same_shape"] or "same_shape" in edits:
            _put(spec, "pattern", typed["same_shape"] and _shape(spec))
        return spec

    def _values(self, field: str, lines: list[str], spec: Schema) -> list[Any]:
        try:
            with as_validation_error():
                values = [read_value(line.strip(), spec) for line in lines if line.strip()]
        except forms.ValidationError as error:
            self.add_error(field, error)
            return []
        kind = kind_of(spec)
        if misfits := [each for each in values if not isinstance(each, _FITS.get(kind, object))]:
            words = {"value": misfits[0], "kind": KIND_NAMES[kind]}
            self.add_error(field, _("“%(value)s” is not of the kind “%(kind)s”.") % words)
        return values


def tell_apart(rows: Iterable[ParameterRow]) -> None:
    """Gives each detail a name of its own, or else an error. Typed names go first."""
    names: set[str] = set()
    titles: set[str] = set()
    for row in sorted(rows, key=lambda each: each.follows_title):
        name, title = row.cleaned_data["name"], fold(row.cleaned_data.get("title", ""))
        # Two Chinese titles can sound the same.
        if row.follows_title and title not in titles and not title.isascii():
            numbered = (f"{name}_{number}" for number in range(2, len(names) + 3))
            name = row.cleaned_data["name"] = next(n for n in (name, *numbered) if n not in names)
        if name in names:
            field = "title" if row.follows_title else "name"
            row.add_error(field, _("Another detail has this name."))
        elif title and title in titles and "title" in row.edits:
            row.add_error("title", _("Another detail has this title."))
        names.add(name)
        titles.add(title)


def _spec(item: dict[str, Any]) -> Schema:
    spec = item.get("spec")
    return spec if isinstance(spec, dict) else {}


def _retype(spec: Schema, kind: str) -> Schema:
    if kind in KINDS:
        for keyword in ("format", "items", "anyOf", "oneOf", "$ref", "properties", "required"):
            spec.pop(keyword, None)
        spec |= KINDS[kind]
    return spec


def _put(spec: Schema, keyword: str, value: Any) -> None:
    if value is None or value is False or value in ("", []):
        spec.pop(keyword, None)
    else:
        spec[keyword] = value


def _tidy(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _shape(spec: Schema) -> str:
    """A pattern for values like the examples: A-1042 gives a capital, a dash and four digits."""
    shapes = dict.fromkeys(
        "".join(
            f"{kind}{{{count}}}" if (count := len(list(run))) > 1 else kind
            for kind, run in groupby(map(_class, example))
        )
        for example in listed(spec, "examples")
        if isinstance(example, str) and example
    )
    return f"^(?:{'|'.join(shapes)})$" if shapes else ""


def _class(character: str) -> str:
    classes = (each for each in ("[0-9]", "[A-Z]", "[a-z]") if re.match(each, character))
    return next(classes, f"\\{character}" if character in r"\^$.|?*+()[]{}" else character)
