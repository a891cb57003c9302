"""How django-allauth behaves here."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from skills_app.actions.admin.accounts import Identity, admit
from skills_app.actions.guards import Refused
from skills_app.models import User
from skills_app.models.sealing import seal, unseal

# The page that follows each of these says as much.
_UNSAID = ("logged_in.txt", "logged_out.txt", "recovery_codes_generated.txt")
logger = logging.getLogger(__name__)


def turn_away(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("account_login")


def no_single_sign_on(request: HttpRequest, cause: object) -> HttpResponse:
    # The kind alone: a provider's own words may quote a code or a token.
    logger.warning("Single sign-on failed: %s", type(cause).__name__)
    return turn_away(request, _("Single sign-on did not go through. Try again, or ask an admin."))


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        return turn_away(request, _("Your account has been deactivated."))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("profile")

    def get_reset_password_from_key_url(self, key: str) -> str:
        # Not the request's host, which whoever asks for the mail can choose.
        path = reverse("account_reset_password_from_key", args=key.split("-", 1))
        return str(settings.CONSOLE_URL + path)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A failure is only logged, or the page would tell who has an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("The mail server did not take a message: %s", type(error).__name__)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        if not message_template.endswith(_UNSAID):
            super().add_message(request, level, message_template, *args, **more)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        # allauth counts for each Host header, so a guesser could start afresh with another port.
        return credentials.get("email", credentials.get("username", "")).lower()


class SecondFactor(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return seal(text)

    def decrypt(self, encrypted_text: str) -> str:
        if (text := unseal(encrypted_text)) is None:
            raise ValidationError(
                _("Codes can no longer be checked. Ask an admin to switch off your second step.")
            )
        return text


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> User:
        user: User = sociallogin.user
        user.name = data.get("name") or ""
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if sociallogin.is_existing:
            return
        verified = [each.email for each in sociallogin.email_addresses if each.verified]
        account, name = sociallogin.account, sociallogin.user.name
        try:
            sociallogin.account = admit(
                Identity(account.provider, account.uid, name, next(iter(verified), ""))
            )
        except Refused as refusal:
            raise ImmediateHttpResponse(turn_away(request, str(refusal))) from refusal
        sociallogin.user = sociallogin.account.user

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **more: Any
    ) -> None:
        raise ImmediateHttpResponse(no_single_sign_on(request, exception))
