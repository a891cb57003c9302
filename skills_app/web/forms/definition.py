"""The editor's form: every field of a definition."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from skills_app.analysis.merge import fields_of, from_fields
from skills_app.core.skill import NO_SKILL, Definition, Schema
from skills_app.models import PermissionLevel
from skills_app.web.display.values import ERRORS
from skills_app.web.forms import rows
from skills_app.web.forms.base import Text, as_validation_error, is_same
from skills_app.web.forms.parameter import ParameterRow
from skills_app.wire.documents import read_json

_ROWS: dict[str, type[rows.Row]] = {
    "use_when": rows.UseWhenRow,
    "not_for": rows.NotForRow,
    "parameters": ParameterRow,
    "examples": rows.ExampleRow,
    "negative_examples": rows.CounterExampleRow,
    "exclusive_with": rows.ExclusiveRow,
    "steps": rows.StepRow,
}
_SAID_UNDER = {"examples": "use_when", "negative_examples": "not_for"}
_LISTS = {"tags": ", ", "dependencies": "\n"}


class DefinitionForm(forms.Form):
    use_required_attribute = False

    # The digest of the definition that the page last saw.
    loaded = forms.CharField(widget=forms.HiddenInput)
    summary = Text(label=_("What it does"), rows=3)
    level = forms.ChoiceField(label=_("Permission level"))
    priority = forms.IntegerField(
        label=_("Priority"),
        required=False,
        help_text=_("Of several requests, the highest goes first."),
    )
    group = forms.CharField(label=_("Group"), required=False)
    tags = forms.CharField(label=_("Tags"), required=False, help_text=_("With commas between."))
    dependencies = Text(label=_("Depends on"), help_text=_("Services that it needs, one per line."))
    plain_description = Text(
        label=_("Plainer description"),
        help_text=_("For small models, if the routing settings ask for it."),
    )
    instructions = Text(
        label=_("Instructions"),
        rows=3,
        help_text=_("What the assistant is told once it has chosen this skill."),
    )
    returns = Text(label=_("What it returns"))
    result_limit = forms.IntegerField(
        label=_("Longest result, in characters"),
        required=False,
        min_value=0,
        help_text=_(
            "A longer one is cut short before the model reads it. 0 uses the standard limit."
        ),
    )
    dropped = forms.MultipleChoiceField(
        label=_("Remove attached files"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(
        self, data: QueryDict | None, saved: Definition, titles: Mapping[str, str]
    ) -> None:
        self.saved, held = saved, fields_of(saved)
        initial = held | {name: joint.join(held[name]) for name, joint in _LISTS.items()}
        initial |= {f"reply_{code}": text for code, text in saved.error_replies.items()}
        super().__init__(data, initial=initial | {"loaded": saved.digest})
        levels = [(each.key, str(each)) for each in PermissionLevel.objects.all()]
        self.fields["level"].choices = levels  # type: ignore[attr-defined]
        paths = dict.fromkeys(
            [*(each.path for each in saved.attachments), *(data.getlist("dropped") if data else ())]
        )
        self.fields["dropped"].choices = [(path, path) for path in paths]  # type: ignore[attr-defined]
        self.codes = list(dict.fromkeys([*ERRORS, *saved.error_replies]))
        for code in self.codes:
            self.fields[f"reply_{code}"] = Text(label=ERRORS.get(code, code))
        items = held | {
            "use_when": [{"text": text} for text in held["use_when"]],
            "exclusive_with": [{"skill": name} for name in held["exclusive_with"]],
            "parameters": _parameter_items(saved),
        }
        self.rows = {
            name: rows.Rows(name, kind, data, items[name], titles) for name, kind in _ROWS.items()
        }

    @property
    def replies(self) -> list[forms.BoundField]:
        return [self[f"reply_{code}"] for code in self.codes]

    def problems(self) -> Iterator[tuple[str, str]]:
        """Each error, with the name of the field that it belongs beside."""
        for form in (self, *(row for each in self.rows.values() for row in each)):
            for name, errors in form.errors.items():
                yield from ((form.add_prefix(name), str(error)) for error in errors)

    def clean(self) -> None:
        valid = [row.is_valid() for each in self.rows.values() for row in each]
        names: set[str] = set()
        for row in self.rows["parameters"].filled:
            if (name := row.cleaned_data["name"]) in names:
                row.add_error("name", _("Another detail has this name."))
                valid.append(False)
            names.add(name)
        if not all(valid):
            raise forms.ValidationError(_("Not saved: correct the fields that are marked."))
        if not self.errors:
            try:
                self.definition = from_fields(fields_of(self.saved) | self._edited())
            except ValidationError as error:
                raise forms.ValidationError(
                    _("This form is out of date. Reload the page.")
                ) from error

    @property
    def said_under(self) -> str:
        """The list of lines that an example is being copied to, or ""."""
        return next((name for name, _line in self._said()), "")

    def _said(self) -> Iterator[tuple[str, dict[str, str]]]:
        """The example whose button was pressed, as a line of the description."""
        for examples, lines in _SAID_UNDER.items():
            for row in self.rows[examples].filled:
                if row.prefix == self.data.get("say"):
                    text, instead = row.cleaned_data["user"], row.cleaned_data.get("instead", "")
                    instead = "" if instead == NO_SKILL else instead
                    yield lines, {"text": " ".join(text.split()), "instead": instead}

    def _edited(self) -> dict[str, Any]:
        typed = self.cleaned_data
        edits = {
            name: value
            for name, value in typed.items()
            if not is_same(value, self.initial.get(name))
        }
        fields = {name: edits[name] for name in edits.keys() & fields_of(self.saved).keys()}
        for name in edits.keys() & _LISTS.keys():
            pieces = re.split("[,，\n]" if name == "tags" else "\n", edits[name])
            fields[name] = [piece.strip() for piece in pieces if piece.strip()]
        replies = self.saved.error_replies | {
            code: edits[f"reply_{code}"] for code in self.codes if f"reply_{code}" in edits
        }
        schema = _schema(self.saved, self.rows["parameters"].items({}))
        items = {
            name: each.items(Definition(parameters=schema).properties)
            for name, each in self.rows.items()
        }
        for name, line in self._said():
            if all(item["text"] != line["text"] for item in items[name]):
                items[name].append(line)
        return (
            fields
            | items
            | {
                "priority": typed["priority"] or 0,
                "result_limit": typed["result_limit"] or 0,
                "use_when": [item["text"] for item in items["use_when"]],
                "exclusive_with": [item["skill"] for item in items["exclusive_with"]],
                "parameters": schema,
                "error_replies": {code: text for code, text in replies.items() if text},
                "attachments": [
                    each.data()
                    for each in self.saved.attachments
                    if each.path not in typed["dropped"]
                ],
            }
        )


class SchemaForm(forms.Form):
    """For engineers: what the rows cannot say, such as nested objects."""

    loaded = forms.CharField(widget=forms.HiddenInput)
    schema = Text(label=_("Parameters, as JSON Schema"), rows=3)

    def __init__(self, data: QueryDict | None, saved: Definition) -> None:
        schema = json.dumps(saved.parameters, ensure_ascii=False, indent=2)
        super().__init__(data, initial={"loaded": saved.digest, "schema": schema})
        self.fields["schema"].widget.attrs |= {"class": "code", "spellcheck": "false"}

    def clean_schema(self) -> Schema:
        with as_validation_error():
            schema = read_json(self.cleaned_data["schema"] or "{}")
        if not isinstance(schema, dict):
            raise forms.ValidationError(_("A schema is a JSON object."))
        return schema


def _parameter_items(definition: Definition) -> list[dict[str, Any]]:
    specs = definition.parameters.get("properties", {})
    return [
        {"name": name, "required": name in definition.required, "spec": specs[name]}
        for name in definition.properties
    ]


def _schema(saved: Definition, items: list[dict[str, Any]]) -> Schema:
    if repr(items) == repr(_parameter_items(saved)):
        return saved.parameters
    schema = (
        {"type": "object"} | saved.parameters
        if "type" not in saved.parameters
        else dict(saved.parameters)
    )
    schema["properties"] = {item["name"]: item["spec"] for item in items}
    wanted = [item["name"] for item in items if item["required"]]
    kept = [name for name in saved.required if name in wanted or name not in saved.properties]
    schema["required"] = list(dict.fromkeys([*kept, *wanted]))
    if not schema["required"] and saved.parameters.get("required") != []:
        del schema["required"]
    return {} if schema == {"type": "object", "properties": {}} else schema
