"""How a person gets in, and what they choose for themselves."""

from typing import Any, NamedTuple

from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.forms import model_to_dict
from django.urls import reverse
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, lock_catalogue, require, require_admin
from skills_app.models import User
from skills_app.queries.people import people, time_zones

PROFILE_FIELDS = ("name", "language", "time_zone", "wants_email")


class Identity(NamedTuple):
    """Whom the sign-on provider vouches for."""

    provider: str
    subject: str
    name: str
    # Empty unless the provider has verified it.
    email: str


class PasswordTokens(PasswordResetTokenGenerator):
    """Signs every password link, an admin's or an e-mailed one. Only a person's newest works.

    Allauth's own would copy each address to a table, where an old one would still work.
    """

    def make_token(self, user: Any) -> str:
        user.end_password_links()
        return super().make_token(user)

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.link_stamp}"


@transaction.atomic
def make_password_link(user: User, *, actor: User) -> str:
    """Make a link for setting a password, and return its path.

    Whoever holds it can become that person, so making one is on the record.
    """
    require_admin(actor)
    if not user.is_active:
        raise Refused("deactivated", _("%s is deactivated. Reactivate them first.") % user)
    audit(actor, "make_password_link", user)
    parts = [user_pk_to_url_str(user), PasswordTokens().make_token(user)]
    return reverse("account_reset_password_from_key", args=parts)


def drop_expired_sessions() -> None:
    SessionStore.clear_expired()


@transaction.atomic
def reset_second_factor(user: User, *, actor: User) -> None:
    """Turn off the second step for someone who has lost their phone and their recovery codes."""
    require_admin(actor)
    if Authenticator.objects.filter(user=user).delete()[0]:
        audit(actor, "reset_second_factor", user)


@transaction.atomic
def save_profile(user: User, *, actor: User) -> None:
    require(user == actor, _("People choose these settings for themselves."))
    if user.language not in ("", *dict(settings.LANGUAGES)):
        raise Refused("language", _("The console does not speak “%s”.") % user.language)
    if user.time_zone and user.time_zone not in time_zones():
        raise Refused("time_zone", _("“%s” is not a time zone.") % user.time_zone)
    before = User.objects.values(*PROFILE_FIELDS).get(pk=user.pk)
    # These alone, so that a save cannot undo what an admin has just taken away.
    user.save(update_fields=PROFILE_FIELDS)
    if (after := model_to_dict(user, PROFILE_FIELDS)) != before:
        audit(actor, "save_profile", user, before=before, after=after)


@transaction.atomic
def admit(identity: Identity) -> SocialAccount:
    """Ties a first single sign-on to the person with that address. There is no actor yet."""
    if not identity.email:
        raise Refused("no_email", _("Your sign-on provider gave no verified e-mail address."))
    lock_catalogue()
    user = people().filter(email__iexact=identity.email).first() or _newcomer(identity)
    if not user.is_active:
        raise Refused("deactivated", _("Your account has been deactivated."))
    account, is_new = SocialAccount.objects.get_or_create(
        user=user, provider=identity.provider, defaults={"uid": identity.subject}
    )
    # A company may give the address of someone who has left to a new colleague.
    if account.uid != identity.subject:
        sentence = _("Someone else has signed in with %s before. Ask an admin.")
        raise Refused("taken", sentence % identity.email)
    if is_new:
        audit(user, "join", user, after={"email": user.email})
    return account


def _newcomer(identity: Identity) -> User:
    """Add a person whose address is in a welcome domain. They have no roles yet."""
    email = identity.email.lower()
    is_welcome = email.rpartition("@")[2] in settings.OIDC_DOMAINS and people().exists()
    if not is_welcome or len(email) > 150 or User.objects.filter(username__iexact=email).exists():
        raise Refused(
            "unknown", _("Nobody here has the address %s. Ask an admin to add you.") % email
        )
    return User.objects.create_user(email, email, name=identity.name[:150])
