"""Finding traces, reporting one, and trying a message."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from skills_app.analysis.evaluation.complaint import details_of, is_one_choice
from skills_app.analysis.masking import mask, mask_value
from skills_app.core.decision import Decision
from skills_app.core.skill import NO_SKILL, Definition
from skills_app.queries.trace_filters import TRACE_FILTERS, Filter
from skills_app.web.display.values import show_named, show_value
from skills_app.web.forms.base import SkillChoice, Text
from skills_app.web.forms.cases import DateInput
from skills_app.wire.limits import LONGEST_MESSAGE

OUTCOMES = {
    "call": _("Ran a skill"),
    "confirm": _("Asked to confirm"),
    "ask": _("Asked for a detail"),
    "clarify": _("Asked which skill"),
    "none": _("Chose no skill"),
    "error": _("Failed"),
}


# The page shows these at once, and folds the others away.
_USUAL = ("search", "assistant", "skill", "outcome", "guessed", "reported")


def _filter_field(each: Filter) -> forms.Field:
    options: dict[str, Any] = {"label": each.label, "required": False, **each.bounds}
    match each.kind:
        case "flag":
            return forms.BooleanField(**options)
        case "number":
            return forms.IntegerField(**options)
        case "day":
            return forms.DateField(widget=DateInput, **options)
        case "outcome":
            return forms.ChoiceField(choices={"": _("All outcomes"), **OUTCOMES}, **options)
        case "assistant":
            return forms.ChoiceField(**options)
        case "skill":
            return SkillChoice(blank=_("All skills"), **options)
        case "words":
            return forms.CharField(widget=forms.SearchInput, **options)
        case "id":
            return forms.CharField(**options)


class TraceFilters(forms.Form):
    def __init__(
        self, data: QueryDict, titles: Mapping[str, str], assistants: Mapping[str, str]
    ) -> None:
        super().__init__(data)
        self.fields = {
            n: _filter_field(each) for n, each in TRACE_FILTERS.items() if each.label is not None
        }
        # One that has been removed can still be asked for by name.
        asked = data.get("assistant", "")
        choices = {"": _("All assistants"), **({asked: asked} if asked else {}), **assistants}
        self.fields["assistant"].choices = list(choices.items())  # type: ignore[attr-defined]
        offered = {**titles, NO_SKILL: str(_("(No skill)"))}
        self.fields["skill"].offer(offered, data.get("skill"))  # type: ignore[attr-defined]

    @property
    def rarer(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in _USUAL]

    @property
    def uses_rarer(self) -> bool:
        return any(field.value() for field in self.rarer)


class ReportForm(forms.Form):
    skill = SkillChoice(label=_("Which skill should have answered?"), blank=_("Choose…"))
    details = forms.TypedMultipleChoiceField(
        label=_("If the skill was right, which details were wrong?"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    comment = Text(label=_("What went wrong? (optional)"), rows=3)

    def __init__(
        self,
        data: QueryDict | None,
        titles: Mapping[str, str],
        chosen: str,
        definition: Definition,
        decision: Decision,
    ) -> None:
        super().__init__(data)
        self._chosen = chosen
        self.fields["skill"].offer({**titles, NO_SKILL: str(_("(No skill should have)"))})  # type: ignore[attr-defined]
        details = details_of(decision) if is_one_choice(decision) else {}
        # Chosen by position, since even a detail's name may hold personal data.
        self._names = list(details)
        self.fields["details"].choices = [  # type: ignore[attr-defined]
            (place, _detail_label(definition.label_of(mask(name)), value))
            for place, (name, value) in enumerate(details.items())
        ]
        if not details:
            del self.fields["details"]
            self.fields["skill"].required = True

    def clean_details(self) -> list[str]:
        return [self._names[place] for place in self.cleaned_data["details"]]

    def clean(self) -> None:
        # Ticking a detail says that the skill was right.
        if self.cleaned_data.get("skill") == "":
            if not self.cleaned_data.get("details"):
                raise forms.ValidationError(_("Choose a skill, or tick a detail that was wrong."))
            self.cleaned_data["skill"] = self._chosen


def _detail_label(label: str, value: object) -> str:
    shown = _("(asked for)") if value is None else show_value(mask_value(value))
    return Truncator(show_named(label, shown)).chars(200)


class MessageForm(forms.Form):
    message = forms.CharField(
        label=_("The customer says"),
        max_length=LONGEST_MESSAGE,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )
