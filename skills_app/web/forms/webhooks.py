"""A webhook's settings. Its address and secret are typed in, and never shown again."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from skills_app.actions.notifications.webhooks import LONGEST_SECRET
from skills_app.models import Owner, Topic, Webhook, WebhookKind


class Secret(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": "new-password"})
        super().__init__(required=False, max_length=LONGEST_SECRET, widget=widget, **options)


class WebhookForm(forms.ModelForm[Webhook]):
    kind = forms.ChoiceField(label=_("Kind"), choices=WebhookKind.choices)
    address = Secret(label=_("Address"), help_text=_("It is stored encrypted, and never shown."))
    secret = Secret(
        label=_("Signing secret"),
        help_text=_(
            "For Feishu and DingTalk, the one in the bot's security settings, if it has one. Slack "
            "has none. For plain JSON, leave it empty to have one made."
        ),
    )
    renew_secret = forms.BooleanField(
        label=_("Forget the stored signing secret. Plain JSON gets a new one."), required=False
    )
    topics = forms.MultipleChoiceField(
        label=_("Send a message when"), choices=Topic.choices, widget=forms.CheckboxSelectMultiple
    )
    team = forms.ModelChoiceField(
        Owner.objects.all(), label=_("About"), required=False, empty_label=_("Every team")
    )
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)

    field_order = ["name", "kind", "address", "secret", "renew_secret"]

    class Meta:
        model = Webhook
        fields = ("name", "kind", "topics", "team", "language", "is_active")
        labels = {"name": _("Name"), "is_active": _("Send messages")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.instance.is_readable:
            for name in ("address", "secret")[: 1 + self.instance.is_signed]:
                self.fields[name].widget.attrs["placeholder"] = _("Stored. Leave empty to keep it.")
        else:
            self.fields["address"].required = True
        if not self.instance.is_signed:
            del self.fields["renew_secret"]
        if not self.instance.pk:
            self.initial["topics"] = Topic.values

    @property
    def secrets(self) -> dict[str, Any]:
        names = {"address", "secret", "renew_secret"} & self.cleaned_data.keys()
        return {name: self.cleaned_data[name] for name in names}
