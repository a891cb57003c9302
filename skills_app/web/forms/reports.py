"""Reporting a conversation."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from skills_app.analysis.evaluation.complaint import details_of, is_what_happened, skills_called
from skills_app.analysis.masking.exchanges import masked
from skills_app.core.skill import NO_SKILL
from skills_app.core.trace import Exchange
from skills_app.web.context import Labels
from skills_app.web.display.values import show_named, show_value
from skills_app.web.forms.base import SkillChoice, Text


class ReportForm(forms.Form):
    """Asks the same of each call of the turn: was it the right skill, and did it go well?"""

    def __init__(
        self, data: QueryDict | None, offered: Mapping[str, str], exchange: Exchange
    ) -> None:
        super().__init__(data)
        decision, shown = exchange.decision, masked(exchange).decision
        self._decision, self._called, labels = decision, skills_called(decision), Labels()
        self._names = [list(details_of(decision, at)) for at in range(len(self._called))]
        self.groups: list[tuple[str, list[forms.BoundField]]] = []
        for at, name in enumerate(self._called or [""]):
            fields: dict[str, forms.Field] = {"skill": _skill_field(offered, was_called=bool(name))}
            if name and self._names[at]:
                fields["details"] = _details_field(name, details_of(shown, at), labels)
            if name and decision.outcome == "call":
                label = _("The skill and its details were right, but it failed or answered wrongly")
                fields["service"] = forms.BooleanField(label=label, required=False)
            self._add(f"{at + 1}. {labels.skill(name)}" if self._called[1:] else "", fields, at)
        last: dict[str, forms.Field] = {}
        if self._called:
            last["missing"] = also = SkillChoice(
                label=_("Should another skill have run as well?"), blank=_("No")
            )
            also.offer(offered)
        self._add("", last | {"comment": Text(label=_("What went wrong? (optional)"), rows=3)}, 0)

    def _add(self, heading: str, fields: dict[str, forms.Field], at: int) -> None:
        self.fields |= {_key(name, at): field for name, field in fields.items()}
        self.groups.append((heading, [self[_key(name, at)] for name in fields]))

    def clean(self) -> None:
        if not self.errors and not self.complaints:
            raise forms.ValidationError(_("Choose a skill, or tick what was wrong."))

    @property
    def complaints(self) -> list[dict[str, Any]]:
        """Arguments for `report_trace`: one set for a wrong choice, or one for each faulty call."""
        given = self.cleaned_data
        wanted = [given[_key("skill", at)] or name for at, name in enumerate(self._called or [""])]
        skills = [name for name in (*wanted, given.get("missing")) if name and name != NO_SKILL]
        said = {"skill": "|".join(skills) or NO_SKILL, "comment": given["comment"]}
        if not is_what_happened(skills or [NO_SKILL], self._decision):
            return [said]
        faults = [
            {
                "call": at,
                "details": [names[place] for place in given.get(_key("details", at), ())],
                "service": given.get(_key("service", at), False),
            }
            for at, names in enumerate(self._names)
        ]
        return [said | each for each in faults if each["details"] or each["service"]]


def _key(name: str, call: int) -> str:
    return f"{name}_{call}" if call else name


def _skill_field(offered: Mapping[str, str], *, was_called: bool) -> SkillChoice:
    field = SkillChoice(
        label=_("Which skill should have answered?"),
        blank=_("The skill was right") if was_called else _("Choose…"),
        required=not was_called,
    )
    field.offer({**offered, NO_SKILL: str(_("(No skill should have)"))})
    return field


def _details_field(skill: str, details: dict[str, Any], labels: Labels) -> forms.Field:
    # Chosen by position, since even a detail's name may hold personal data.
    return forms.TypedMultipleChoiceField(
        label=_("If the skill was right, which details were wrong?"),
        choices=[
            (place, _detail_label(labels.detail(skill, name), value))
            for place, (name, value) in enumerate(details.items())
        ],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _detail_label(label: str, value: object) -> str:
    shown = _("(asked for)") if value is None else show_value(value)
    return Truncator(show_named(label, shown)).chars(200)
