"""A test message as a form, and finding some."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.core.case import ASK_BACK, Case
from skills_app.core.conversation import Conversation, Message
from skills_app.core.skill import NO_SKILL
from skills_app.formats.cases.cells import read_history, read_messages, read_params
from skills_app.formats.cases.write import show_history, write_params
from skills_app.models import EvalCase
from skills_app.queries.cases import nameable_assistants
from skills_app.queries.catalogue import live_edition
from skills_app.web.display.assistants import label_of
from skills_app.web.forms.base import SkillChoice, Text, as_validation_error, is_same
from skills_app.wire.limits import LONGEST_MESSAGE

_SPECIAL = {NO_SKILL: _("(No skill should answer)"), ASK_BACK: _("(The assistant should ask back)")}


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class CaseForm(forms.Form):
    message = Text(label=_("The customer says"), rows=3, required=True, max_length=LONGEST_MESSAGE)
    expected = SkillChoice(label=_("Should go to"), blank=_("Choose…"), required=True)
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=EvalCase.Kind,
        help_text=_("A boundary message lies close to another skill. A negative one is for none."),
    )
    must_pass = forms.BooleanField(
        label=_("Must pass: no change that breaks it can be published"), required=False
    )
    params = Text(
        label=_("Expected details"),
        help_text=_("Such as: order_id=A-1042; city=Leeds. Empty: not checked."),
    )
    no_params = forms.BooleanField(label=_("Check that no details are filled in"), required=False)
    history = Text(
        label=_("Earlier in the conversation"),
        rows=3,
        help_text=_("Begin each message with “customer:” or “assistant:”."),
    )
    steps = Text(
        label=_("What the assistant has done since"),
        rows=3,
        help_text=_("The skills that it used, and their results. Its next step is what is tested."),
    )
    today = forms.DateField(
        label=_("Date of the conversation"),
        required=False,
        widget=DateInput,
        help_text=_("What “tomorrow” is counted from."),
    )
    note = Text(label=_("Note"))
    assistants = forms.MultipleChoiceField(
        label=_("Only for these assistants"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, it tests every assistant that has the skill."),
    )

    def __init__(
        self, data: QueryDict | None, held: Case | None, titles: Mapping[str, str], skill: str = ""
    ) -> None:
        self.held = held
        first, *others = held.expected.split("|") if held else [skill]
        initial = _shown(held) if held else {}
        initial |= {"expected": first} | {f"also_{at}": name for at, name in enumerate(others)}
        super().__init__(data, initial=initial)
        self._also = [f"also_{at}" for at in range(len(others) + 1)]
        for name in self._also:
            about = _(
                "For several requests, this must be chosen too. Otherwise either one is right."
            )
            self.fields[name] = SkillChoice(
                label=_("Another skill"), blank=_("None"), help_text=about
            )
        offered = {**titles, **{key: str(label) for key, label in _SPECIAL.items()}}
        for name in ("expected", *self._also):
            self.fields[name].offer(offered)  # type: ignore[attr-defined]
        # One that has been removed stays on offer, so that saving never drops it unasked.
        choices = {name: name for name in (held.assistants if held else ())}
        choices |= {name: label_of(each) for name, each in nameable_assistants().items()}
        if len(choices) > 1 or (held and held.assistants):
            self.fields["assistants"].choices = list(choices.items())  # type: ignore[attr-defined]
        else:
            del self.fields["assistants"]

    @property
    def also(self) -> list[forms.BoundField]:
        return [self[name] for name in self._also]

    def clean_history(self) -> tuple[Message, ...]:
        if self.held and self._is_untouched("history"):
            return self.held.conversation.history
        with as_validation_error():
            return read_history(self.cleaned_data["history"])

    def clean_steps(self) -> tuple[Message, ...]:
        if self.held and (self._is_untouched("steps") or self.add_prefix("steps") not in self.data):
            return self.held.conversation.steps
        with as_validation_error():
            return read_messages(self.cleaned_data["steps"])

    def clean_params(self) -> dict[str, Any] | None:
        if self.held and self._is_untouched("params"):
            return self.held.params
        skill = live_edition().by_name.get(self.cleaned_data.get("expected", ""))
        with as_validation_error():
            return read_params(
                self.cleaned_data["params"], [skill.definition.properties] if skill else []
            )

    def clean(self) -> None:
        if self.errors:
            return
        typed = self.cleaned_data
        labels = list(
            dict.fromkeys(filter(None, (typed[name] for name in ("expected", *self._also))))
        )
        if NO_SKILL in labels and len(labels) > 1:
            raise forms.ValidationError(_("“No skill” cannot stand beside a skill. Choose one."))
        message = (
            self.held.message if self.held and self._is_untouched("message") else typed["message"]
        )
        messages = (*typed["history"], Message(role="user", content=message), *typed["steps"])
        self.case = Case(
            conversation=Conversation(messages=messages, today=typed["today"]),
            skills=tuple(label for label in labels if label not in _SPECIAL),
            ask_back=ASK_BACK in labels,
            params=typed["params"] or ({} if typed["no_params"] else None),
            kind="negative"
            if labels == [NO_SKILL] and not self.held and typed["kind"] == "typical"
            else typed["kind"],
            must_pass=typed["must_pass"],
            note=typed["note"],
            assistants=tuple(sorted(typed.get("assistants", ()))),
        )

    def _is_untouched(self, name: str) -> bool:
        return is_same(self.cleaned_data[name], self.initial[name])


def _shown(case: Case) -> dict[str, Any]:
    return case.model_dump(include={"kind", "must_pass", "note"}) | {
        "message": case.message,
        "params": write_params(case.params or {}),
        "no_params": case.params == {},
        "history": show_history(case.conversation.history),
        "steps": show_history(case.conversation.steps),
        "today": case.conversation.today,
        "assistants": list(case.assistants),
    }


class CaseFilters(forms.Form):
    search = forms.CharField(
        label=_("Search test messages"), required=False, widget=forms.SearchInput, max_length=500
    )
    skill = SkillChoice(label=_("Should go to"), blank=_("All skills"))
    kind = forms.ChoiceField(
        label=_("Kind"), required=False, choices=[("", _("All kinds")), *EvalCase.Kind.choices]
    )
    must_pass = forms.BooleanField(label=_("Must pass"), required=False)
    retired = forms.BooleanField(label=_("Retired"), required=False)

    def __init__(self, data: QueryDict, titles: Mapping[str, str]) -> None:
        super().__init__(data)
        self.fields["skill"].offer({**titles, NO_SKILL: str(_SPECIAL[NO_SKILL])})  # type: ignore[attr-defined]
