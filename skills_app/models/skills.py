"""Skills, their versions, and what they may do."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from skills_app.core.skill import NAME_PATTERN, NO_SKILL, Definition, Permission
from skills_app.models.base import Permanent, RecordField
from skills_app.models.people import Owner, User

STANDARD_NAMES = {"read": _("Reads only"), "write": _("Changes data"), "sensitive": _("Sensitive")}
# The columns of a level that releases hold.
RULES = ("rank", "approvals", "confirm", "allow_guesses")


class PermissionLevel(models.Model):
    """What a skill may do, not who may use the console."""

    key = models.SlugField(unique=True)
    # Empty for a standard level, whose name is translated.
    name = models.CharField(_("name"), max_length=100, blank=True)
    rank = models.IntegerField(_("rank"))
    approvals = models.PositiveSmallIntegerField(_("approvals needed"))
    confirm = models.BooleanField(_("the customer must confirm"))
    allow_guesses = models.BooleanField(_("the model may guess details"))

    class Meta:
        ordering = ["rank", "key"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(approvals__gte=1), name="level_needs_an_approval"
            )
        ]

    def __str__(self) -> str:
        return self.name or str(STANDARD_NAMES.get(self.key, self.key))

    @property
    def permission(self) -> Permission:
        return Permission(
            level=self.key,
            rank=self.rank,
            approvals=self.approvals,
            confirm=self.confirm,
            allow_guesses=self.allow_guesses,
        )


class Skill(models.Model):
    """A stable name. The wording is in its versions, and the live release says if it is live."""

    name = models.CharField(max_length=64, unique=True)
    title = models.TextField(blank=True)
    owner = models.ForeignKey(Owner, models.PROTECT, related_name="skills")

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(name__regex=f"^{NAME_PATTERN}$") & ~models.Q(name=NO_SKILL),
                name="skill_name_is_a_tool_name",
            )
        ]

    def __str__(self) -> str:
        return self.title or self.name

    def get_absolute_url(self) -> str:
        return reverse("skill", args=[self.name])


class Version(Permanent):
    skill = models.ForeignKey(Skill, models.PROTECT, related_name="versions")
    number = models.TextField()
    definition: Definition = RecordField(Definition)  # type: ignore[assignment]
    digest = models.CharField(max_length=71)
    level = models.ForeignKey(PermissionLevel, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    change = models.ForeignKey("Change", models.PROTECT, null=True, related_name="versions")

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["skill", "number"], name="version_number_used_once")
        ]

    def __str__(self) -> str:
        return f"{self.skill} {self.number}"
