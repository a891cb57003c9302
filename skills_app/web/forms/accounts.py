"""Signing in, and a person's own settings."""

from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from skills_app.actions.admin.accounts import PROFILE_FIELDS
from skills_app.models import User
from skills_app.queries.people import time_zones
from skills_app.web.forms.base import QuickSelect


class FirstAdminForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("name", "username")
        labels = {"name": pgettext_lazy("of a person", "Name"), "username": _("Sign-in name")}
        help_texts = {"username": _("One word, or your e-mail address.")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Django would put the cursor in the second field.
        del self.fields["username"].widget.attrs["autofocus"]
        self.fields["name"].widget.attrs["autofocus"] = True


class SignInForm(allauth.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["login"].label = _("Sign-in name")
        self.fields["login"].widget.attrs["autofocus"] = True
        for field in self.fields.values():
            del field.widget.attrs["placeholder"]


class ForgottenPasswordForm(allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email()
        # Someone who only uses single sign-on must stay out once the provider shuts them out.
        self.users: list[User] = [user for user in self.users if user.has_usable_password()]
        return email


class ProfileForm(forms.ModelForm[User]):
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices=[("", _("As in my browser")), *settings.LANGUAGES],
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        widget=QuickSelect,
        choices=lambda: [("", _("As in my browser")), *((z, z) for z in sorted(time_zones()))],
    )

    class Meta:
        model = User
        fields = PROFILE_FIELDS
        labels = {"name": pgettext_lazy("of a person", "Name")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not (settings.SENDS_EMAIL and self.instance.email):
            del self.fields["wants_email"]
