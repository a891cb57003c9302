"""The editor's repeating rows. A row that is left alone gives back exactly what it was given."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.core.skill import Schema
from skills_app.formats.cases.cells import read_params
from skills_app.formats.cases.write import write_params
from skills_app.queries.catalogue import live_edition
from skills_app.web.forms.base import SkillChoice, Text, as_validation_error, is_same
from skills_app.wire.documents import read_json

NEW = "__row__"


class Row(forms.Form):
    template_name = "forms/row.html"
    use_required_attribute = False
    # The row counts only while this field is filled in.
    main: ClassVar[str]

    original = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: QueryDict | None, prefix: str, item: Any, titles: Mapping[str, str]
    ) -> None:
        initial = self.shown(item) | {"original": json.dumps(item)} if item is not None else {}
        super().__init__(data, prefix=prefix, initial=initial)
        for name, field in self.fields.items():
            field.widget.attrs.setdefault("aria-label", field.label or "")
            if isinstance(field, SkillChoice):
                field.offer(titles, self[name].value())

    def shown(self, item: Any) -> dict[str, Any]:
        """What each field shows for an item of JSON data."""
        return {name: item.get(name) for name in self.base_fields if name != "original"}

    def clean_original(self) -> Any:
        with as_validation_error():
            original = read_json(self.cleaned_data["original"] or "{}")
        return original if isinstance(original, dict) else {}

    @property
    def edits(self) -> dict[str, Any]:
        """The fields that no longer hold what was shown."""
        typed = dict(self.cleaned_data)
        shown = self.shown(typed.pop("original", {}))
        return {name: value for name, value in typed.items() if not is_same(value, shown.get(name))}

    def item(self, properties: Schema) -> dict[str, Any]:
        """`properties` are the skill's parameters as they are being saved."""
        return dict(self.cleaned_data["original"] | self.edits)


class RowWithValues(Row):
    """Has a field of `name=value` pairs."""

    values: ClassVar[str]

    def shown(self, item: Any) -> dict[str, Any]:
        return super().shown(item) | {self.values: write_params(item.get(self.values) or {})}

    def clean(self) -> None:
        try:
            with as_validation_error():
                read_params(self.edits.get(self.values, ""), [])
        except forms.ValidationError as error:
            self.add_error(self.values, error)

    def item(self, properties: Schema) -> dict[str, Any]:
        item = super().item(properties)
        if self.values in self.edits:
            with as_validation_error():
                item[self.values] = read_params(item[self.values], [properties]) or {}
        return item


class UseWhenRow(Row):
    main = "text"
    text = Text(label=_("Use when"), placeholder=_("The customer asks…"))


class NotForRow(Row):
    main = "text"
    text = Text(label=_("Not for"), placeholder=_("A request that sounds alike, but is not this"))
    instead = SkillChoice(label=_("Use instead"), blank=_("Use instead…"))


class ExampleRow(RowWithValues):
    main, values = "user", "params"
    user = Text(label=_("Example message"), placeholder=_("Something that a customer says"))
    params = Text(label=_("Its details"), placeholder=_("name=value"))


class CounterExampleRow(Row):
    main = "user"
    user = Text(
        label=_("Counter-example message"), placeholder=_("A message that is not for this skill")
    )
    instead = SkillChoice(label=_("Use instead"), blank=_("Use instead…"))


class ExclusiveRow(Row):
    main = "skill"
    skill = SkillChoice(label=_("Never with"), blank=_("Choose a skill…"))


class StepRow(RowWithValues):
    main, values = "skill", "arguments"
    skill = SkillChoice(label=_("Step"), blank=_("Choose a skill…"))
    arguments = Text(label=_("Its details"), placeholder=_("name=value"))

    def item(self, properties: Schema) -> dict[str, Any]:
        """Values take their types from the skill that the step calls."""
        called = live_edition().by_name.get(self.cleaned_data["skill"])
        return super().item(called.definition.properties if called else {})


class Rows:
    """Each row posts its prefix under the list's name, so the page can add and remove rows."""

    def __init__(
        self,
        name: str,
        kind: type[Row],
        data: QueryDict | None,
        items: Iterable[Any],
        titles: Mapping[str, str],
    ) -> None:
        self.name = name
        if data is None:
            self._rows = [kind(None, f"{name}-{at}", item, titles) for at, item in enumerate(items)]
        else:
            self._rows = [kind(data, prefix, None, titles) for prefix in data.getlist(name)]
        self.blank = kind(None, f"{name}-{NEW}", None, titles)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def filled(self) -> list[Row]:
        return [row for row in self if row.cleaned_data.get(row.main)]

    def items(self, properties: Schema) -> list[dict[str, Any]]:
        return [row.item(properties) for row in self.filled]
