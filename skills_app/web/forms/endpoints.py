"""The form of a model server."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from skills_app.actions.admin.endpoints import FIXED_ADDRESS
from skills_app.models import Endpoint
from skills_app.queries.deployments import is_released
from skills_app.web.forms.router import RequestFields


class EndpointForm(forms.ModelForm[Endpoint]):
    request_fields = RequestFields()
    key_variable = forms.CharField(
        label=_("Environment variable that holds the key"),
        required=False,
        max_length=100,
        help_text=_(
            "Its name, such as OPENAI_API_KEY. Never the key itself. Empty if none is needed."
        ),
        validators=[
            RegexValidator(
                r"^[A-Z][A-Z0-9_]*\Z", _("Write a variable's name in capitals, not a key.")
            )
        ],
    )

    class Meta:
        model = Endpoint
        fields = (
            *("name", "base_url", "key_variable", "model", "api", "style"),
            *("timeout", "retries", "concurrency", "request_fields"),
        )
        help_texts = {
            "name": _("Letters, digits and dashes. Releases refer to the server by it."),
            "base_url": _("Of any server that speaks OpenAI's API. It usually ends in /v1."),
            "api": _("If you are not sure, “Test connection” finds the one that works."),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["api"].required = False
        self.fields["name"].disabled = bool(self.instance.pk)
        if self.instance.pk and is_released(self.instance.name):
            self.fields["base_url"].widget.attrs["readonly"] = True
            self.fields["base_url"].help_text = FIXED_ADDRESS

    def clean_api(self) -> str:
        return str(self.cleaned_data["api"] or self.instance.api)
