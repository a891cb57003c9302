"""Finding traces, reporting one, and trying a message."""

from collections.abc import Mapping

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from skills_app.analysis.evaluation.complaint import details_of, is_one_choice
from skills_app.analysis.masking import mask, mask_value
from skills_app.core.decision import Decision
from skills_app.core.skill import NO_SKILL, Definition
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


class TraceFilters(forms.Form):
    search = forms.CharField(
        label=_("Search what was said"), required=False, widget=forms.SearchInput, max_length=1000
    )
    skill = SkillChoice(label=_("Skill"), blank=_("All skills"))
    outcome = forms.ChoiceField(
        label=_("Outcome"), required=False, choices={"": _("All outcomes"), **OUTCOMES}
    )
    guessed = forms.BooleanField(label=_("Has a guessed detail"), required=False)
    reported = forms.BooleanField(label=_("Reported"), required=False)
    release = forms.IntegerField(
        label=_("Release"), required=False, min_value=1, max_value=2**31 - 1
    )
    user_id = forms.CharField(label=_("Customer's id"), required=False)
    conversation_id = forms.CharField(label=_("Conversation's id"), required=False)
    since = forms.DateField(label=_("From"), required=False, widget=DateInput)
    until = forms.DateField(label=_("To"), required=False, widget=DateInput)
    playground = forms.BooleanField(label=_("Playground tries instead"), required=False)

    def __init__(self, data: QueryDict, titles: Mapping[str, str]) -> None:
        super().__init__(data)
        offered = {**titles, NO_SKILL: str(_("(No skill)"))}
        self.fields["skill"].offer(offered, data.get("skill"))  # type: ignore[attr-defined]

    @property
    def rarer(self) -> list[forms.BoundField]:
        return [
            self[name]
            for name in ("release", "user_id", "conversation_id", "since", "until", "playground")
        ]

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
