"""Finding events in the audit record."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.i18n.audit import GROUPS
from skills_app.models import User
from skills_app.web.forms.base import QuickSelect
from skills_app.web.forms.cases import DateInput

THINGS = {
    "Skill": _("Skill"),
    "Version": _("Version"),
    "Change": _("Change"),
    "EvalRun": _("Comparison"),
    "Study": _("Advice"),
    "Release": _("Release"),
    "Alert": _("Health alert"),
    "EvalCase": _("Test message"),
    "Trace": _("Conversation"),
    "Report": _("Reported conversation"),
    "User": _("Person"),
    "Owner": _("Team"),
    "PermissionLevel": _("Permission level"),
    "Endpoint": _("Model server"),
    "ApiKey": _("Key"),
    "Webhook": _("Webhook"),
    "Console": _("The console"),
}
_VERBS = [(group, [(name, v.label) for name, v in verbs.items()]) for group, verbs in GROUPS]


class EventFilters(forms.Form):
    search = forms.CharField(
        label=_("Search names and values"), required=False, widget=forms.SearchInput, max_length=200
    )
    actor = forms.TypedChoiceField(
        label=_("Person"), required=False, coerce=int, empty_value=None, widget=QuickSelect
    )
    verb = forms.ChoiceField(
        label=_("Action"), required=False, choices=[("", _("All actions")), *_VERBS]
    )
    target_type = forms.ChoiceField(
        label=_("Kind of thing"), required=False, choices={"": _("All things"), **THINGS}
    )
    target_id = forms.CharField(
        label=_("Thing"), required=False, max_length=100, widget=forms.HiddenInput
    )
    since = forms.DateField(label=_("From"), required=False, widget=DateInput)
    until = forms.DateField(label=_("To"), required=False, widget=DateInput)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        everyone = sorted(User.objects.only("name", "username"), key=lambda user: str(user).lower())
        self.fields["actor"].choices = [  # type: ignore[attr-defined]
            ("", _("Everyone")),
            *((str(user.pk), str(user)) for user in everyone),
        ]
