"""People, and the teams that own skills."""

import secrets
from functools import cached_property

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from skills_app.models.base import one_of

# The actor behind commands. The space keeps anyone from taking the name.
COMMAND_LINE = "command line"


class Role(models.TextChoices):
    EDITOR = "editor", _("Editor")
    REVIEWER = "reviewer", _("Reviewer")


class User(AbstractUser):
    """Deactivated, never deleted. An admin is Django's superuser."""

    # One field, because names do not all split into first and last.
    name = models.CharField(_("name"), max_length=150, blank=True)
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    is_support = models.BooleanField(_("support staff"), default=False)
    may_reveal = models.BooleanField(_("may reveal personal data"), default=False)
    # Empty follows the browser.
    language = models.CharField(_("language"), max_length=10, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    wants_email = models.BooleanField(_("send me notifications by e-mail"), default=True)
    # Sign-ins and password links are signed with these, so a new stamp ends all earlier ones.
    session_stamp = models.CharField(max_length=16, default="", editable=False)
    link_stamp = models.CharField(max_length=16, default="", editable=False)

    def __str__(self) -> str:
        if self.username == COMMAND_LINE:
            return gettext("Command line")
        return self.name or self.username

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.session_stamp

    def end_sessions(self) -> None:
        self.session_stamp = secrets.token_hex(8)
        self.save(update_fields=["session_stamp"])

    def end_password_links(self) -> None:
        self.link_stamp = secrets.token_hex(8)
        self.save(update_fields=["link_stamp"])

    @cached_property
    def roles(self) -> set[tuple[int, str]]:
        """Pairs of an Owner's id and a role."""
        return {(member.owner_id, member.role) for member in self.memberships.all()}


class Owner(models.Model):
    # The team of imported skills that name none.
    UNASSIGNED = "Unassigned"

    name = models.CharField(_("name"), max_length=200)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="owner_name_unique",
                violation_error_message=_("There is a team with this name already."),
            ),
            models.CheckConstraint(condition=~models.Q(name=""), name="owner_has_name"),
        ]

    def __str__(self) -> str:
        return str(_("Unassigned")) if self.name == self.UNASSIGNED else self.name


class Membership(models.Model):
    owner = models.ForeignKey(Owner, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "user", "role"], name="membership_unique"),
            one_of("role", Role, "membership_role"),
        ]

    def __str__(self) -> str:
        return f"{self.owner}: {self.get_role_display()}"
