"""An admin's forms."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.validators import MinValueValidator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from skills_app.analysis.assistants import Assistant
from skills_app.models import Console, Owner, PermissionLevel, Role, Scope, User
from skills_app.models.setup import DEFAULT_SCOPES
from skills_app.queries.people import people
from skills_app.queries.reviewers import is_team
from skills_app.web.forms.assistants import assistant_choices


class PersonForm(forms.ModelForm[User]):
    editor = forms.ModelMultipleChoiceField(
        Owner.objects.all(),
        label=_("Edits skills for"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    reviewer = forms.ModelMultipleChoiceField(
        Owner.objects.all(),
        label=_("Reviews changes for"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = User
        fields = (
            "name",
            "username",
            "email",
            "editor",
            "reviewer",
            "is_support",
            "may_reveal",
            "is_superuser",
            "is_active",
        )
        labels = {
            "name": pgettext_lazy("of a person", "Name"),
            "username": _("Sign-in name"),
            "email": _("E-mail address"),
            "is_support": _("Support staff: reads and reports conversations"),
            "may_reveal": _("May reveal personal data in conversations"),
            "is_superuser": _("Admin: may do everything but approve their own changes"),
            "is_active": _("Active: can sign in"),
        }
        help_texts = {
            "email": _("Optional. For notifications, a forgotten password and single sign-on."),
            **dict.fromkeys(("is_superuser", "is_active", "username"), ""),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["editor"].help_text = _("Tick the teams whose skills they look after.")
        self.fields["reviewer"].help_text = _("Tick the teams whose changes they may approve.")
        for role in () if Owner.objects.exists() else Role.values:
            self.fields[role].help_text = _("There are no teams yet. Add one, or import skills.")
        for role in Role.values if self.instance.pk else ():
            self.initial[role] = [pk for pk, held in self.instance.roles if held == role]

    @property
    def roles(self) -> list[tuple[int, str]]:
        return [(owner.pk, role) for role in Role.values for owner in self.cleaned_data[role]]


class OwnerForm(forms.ModelForm[Owner]):
    class Meta:
        model = Owner
        fields = ("name",)


class LevelForm(forms.ModelForm[PermissionLevel]):
    class Meta:
        model = PermissionLevel
        fields = ("name", "key", "rank", "approvals", "confirm", "allow_guesses")
        labels = {"key": _("Machine name"), "rank": _("How risky it is")}
        help_texts = {
            "key": _("Letters, digits and dashes. Releases refer to the level by it."),
            "rank": _("A higher number is riskier. The standard levels have 10, 20 and 30."),
            "approvals": _("How many reviewers must approve a change to a skill at this level."),
            "confirm": _("The assistant asks “Shall I go ahead?” before it acts."),
            "allow_guesses": _("If not, it asks for each detail that the customer did not give."),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["key"].disabled = bool(self.instance.pk)
        self.fields["name"].widget.attrs["placeholder"] = str(self.instance)
        self.fields["approvals"].validators.append(MinValueValidator(1))


class KeyHolderForm(forms.Form):
    """Whose key it is, which is asked only if there are several assistants."""

    assistant = forms.ChoiceField(label=_("Assistant"))
    is_staging = forms.BooleanField(
        label=_("For staging"),
        required=False,
        help_text=_(
            "It gets the change that an editor has put on staging, and otherwise live. Its "
            "conversations stay out of health and trials."
        ),
    )

    def __init__(self, data: QueryDict | None, assistants: Iterable[Assistant], first: str) -> None:
        super().__init__(data, initial={"assistant": first})
        self.order_fields(["name", "assistant", "scopes", "user"])
        if len(choices := assistant_choices(assistants)) > 1:
            self.fields["assistant"].choices = choices  # type: ignore[attr-defined]
        else:
            del self.fields["assistant"]


class ConnectForm(KeyHolderForm):
    name = forms.CharField(label=_("What is the assistant called?"), max_length=200)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if "assistant" in self.fields:
            self.fields["name"].label = _("What is the program that connects called?")


class KeyForm(KeyHolderForm):
    name = forms.CharField(label=_("What it is for"), max_length=200)
    scopes = forms.MultipleChoiceField(
        label=_("It may"),
        choices=Scope,
        initial=DEFAULT_SCOPES,
        widget=forms.CheckboxSelectMultiple,
    )
    user = forms.ModelChoiceField(
        people(), label=_("The person that it acts as"), required=False, empty_label=_("Nobody")
    )


class RulesForm(forms.ModelForm[Console]):
    class Meta:
        model = Console
        fields = ("one_person", "retention_days")
        help_texts = {
            "one_person": _(
                "Only while one person has an account. Each release records that it was on."
            ),
            "retention_days": _("Older ones are deleted for good. Leave empty to keep them all."),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if is_team():
            self.fields["one_person"].widget.attrs["disabled"] = True


class EraseForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What to erase"),
        required=False,
        choices={"customer": _("All of one customer"), "conversation": _("One conversation")},
    )
    user_id = forms.CharField(
        label=_("The customer's or the conversation's id"),
        max_length=200,
        help_text=_("As the assistant sends it."),
    )
    sure = forms.BooleanField(label=_("I understand that this cannot be undone"))
