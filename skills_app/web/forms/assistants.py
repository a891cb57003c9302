"""Adding an assistant, and what it has besides its router settings."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.formats.skills.names import machine_name
from skills_app.web.display.assistants import WAYS, label_of


def way_field(**options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("How it chooses a skill"), choices=WAYS, widget=forms.RadioSelect, **options
    )


def assistant_choices(assistants: Iterable[Assistant]) -> list[tuple[str, str]]:
    return [(each.name, label_of(each)) for each in assistants]


class WayForm(forms.Form):
    way = way_field()


class AssistantForm(forms.Form):
    """With no `assistant`, it adds one. A console's only assistant is asked just for its way."""

    title = forms.CharField(
        label=_("Title"),
        max_length=200,
        required=False,
        help_text=_("What people call it, such as “Web chat”."),
    )
    name = forms.CharField(
        label=_("Machine name"),
        max_length=64,
        required=False,
        help_text=_("It cannot change later. Leave empty to make one from the title."),
    )
    way = way_field()
    has = forms.ChoiceField(
        label=_("Skills"),
        choices={"all": _("All skills, and new ones too"), "chosen": _("Only the ticked skills")},
        widget=forms.RadioSelect,
    )
    skills = forms.MultipleChoiceField(
        label=_("Its skills"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(
        self, data: QueryDict | None, edition: Edition, assistant: Assistant | None
    ) -> None:
        held = assistant or Assistant(way="tools")
        initial = {
            "title": held.title,
            "way": held.way,
            "has": "all" if held.skills is None else "chosen",
            "skills": [name for name in edition.by_name if assistant and assistant.has(name)],
        }
        super().__init__(data, initial=initial)
        titles = sorted(((s.name, s.label) for s in edition.skills), key=lambda p: p[1].lower())
        self.fields["skills"].choices = titles  # type: ignore[attr-defined]
        self.fields["title"].required = assistant is None
        if assistant:
            del self.fields["name"]
        if assistant and len(edition.assistants) == 1 and assistant.skills is None:
            del self.fields["title"], self.fields["has"], self.fields["skills"]

    def clean_name(self) -> str:
        typed = self.cleaned_data
        return str(typed["name"] or machine_name(typed.get("title", "")).lower())

    def clean(self) -> None:
        if self.cleaned_data.get("has") == "chosen" and self.cleaned_data.get("skills") == []:
            self.add_error("skills", _("Tick at least one skill."))

    @property
    def edits(self) -> dict[str, Any]:
        """As `set_assistant` takes them."""
        typed = self.cleaned_data
        edits: dict[str, Any] = {key: typed[key] for key in ("title", "way") if key in typed}
        if "has" in typed:
            edits["skills"] = typed["skills"] if typed["has"] == "chosen" else None
        return edits
