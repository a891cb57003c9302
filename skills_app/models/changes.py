"""A change: what it proposes, and what people said about it."""

from typing import Any

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from skills_app.analysis.assistants import AssistantEdit, AssistantEdits
from skills_app.core.case import Case
from skills_app.core.skill import Definition, Permission
from skills_app.models.base import Permanent, RecordField, one_of
from skills_app.models.cases import EvalCase
from skills_app.models.people import Owner, User
from skills_app.models.skills import PermissionLevel, Skill, Version


class ChangeState(models.TextChoices):
    DRAFT = "draft", _("Draft")
    REVIEW = "review", _("In review")
    PUBLISHED = "published", _("Published")
    DISCARDED = "discarded", _("Discarded")


OPEN = (ChangeState.DRAFT, ChangeState.REVIEW)
# Pressing Edit opens a change, so many have nothing in them.
UNUSED = Q(
    state=ChangeState.DRAFT,
    assistants=None,
    drafts=None,
    case_edits=None,
    label_edits=None,
    level_edits=None,
)


class Change(models.Model):
    title = models.TextField()
    note = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=ChangeState, default=ChangeState.DRAFT)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    contributors = models.ManyToManyField(User, related_name="changes")
    assistants: AssistantEdits | None = RecordField(AssistantEdits, null=True)  # type: ignore[assignment]
    # The release that it made or, if it gave assistants nothing new, the one that was live.
    release = models.ForeignKey("Release", models.PROTECT, null=True, related_name="changes")
    made_release = models.BooleanField(default=False)
    # Staging keys are served it in place of live.
    is_staged = models.BooleanField(default=False)
    # Those that counted when it was published.
    approvals: "models.ManyToManyField[Review, Any]" = models.ManyToManyField(
        "Review", related_name="+"
    )
    created = models.DateTimeField(default=timezone.now)
    updated = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-updated", "-id"]
        constraints = [
            one_of("state", ChangeState, "change_state"),
            models.CheckConstraint(
                condition=Q(state=ChangeState.PUBLISHED, release__isnull=False)
                | (~Q(state=ChangeState.PUBLISHED) & Q(release__isnull=True)),
                name="change_has_a_release_once_published",
            ),
            models.CheckConstraint(
                condition=Q(is_staged=False) | Q(state__in=OPEN), name="staged_change_is_open"
            ),
            models.UniqueConstraint(
                fields=["is_staged"], condition=Q(is_staged=True), name="one_staged_change"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("change", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    def edit_to(self, assistant: str) -> AssistantEdit:
        """What it does to the assistant, which may be nothing."""
        return (self.assistants or AssistantEdits()).by_name.get(assistant, AssistantEdit())

    def hold_edit(self, assistant: str, edit: AssistantEdit) -> None:
        edits = (self.assistants or AssistantEdits()).by_name | {assistant: edit}
        kept = {name: each for name, each in edits.items() if each != AssistantEdit()}
        self.assistants = AssistantEdits(by_name=kept) if kept else None


class Draft(models.Model):
    """What a change does to one skill."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="drafts")
    skill = models.ForeignKey(Skill, models.PROTECT, related_name="drafts")
    # The version that was live when the draft was begun or last merged.
    base = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    # None retires the skill.
    definition: Definition | None = RecordField(Definition, null=True)  # type: ignore[assignment]
    # The version number that an imported file gave.
    wanted_number = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["change", "skill"], name="one_draft_per_skill"),
            models.CheckConstraint(
                condition=Q(definition__isnull=False) | Q(base__isnull=False),
                name="only_a_live_skill_is_retired",
            ),
        ]

    def __str__(self) -> str:
        return str(self.skill)

    @property
    def base_definition(self) -> Definition:
        """Empty for a new skill."""
        return self.base.definition if self.base else Definition()


class LabelEdit(models.Model):
    """A change's new title for a skill, its new team, or both."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="label_edits")
    skill = models.ForeignKey(Skill, models.PROTECT, related_name="label_edits")
    # Empty keeps the title.
    title = models.TextField(blank=True)
    owner = models.ForeignKey(Owner, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["change", "skill"], name="one_label_edit_per_skill")
        ]

    def __str__(self) -> str:
        return str(self.skill)


class LevelEdit(models.Model):
    """The rules of a permission level that a change sets. The others follow whatever is live."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="level_edits")
    level = models.ForeignKey(PermissionLevel, models.CASCADE, related_name="edits")
    rules = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["change", "level"], name="one_edit_per_level")
        ]

    def __str__(self) -> str:
        return str(self.level)

    @property
    def permission(self) -> Permission:
        return self.level.permission.replace(**self.rules)


class CaseEdit(models.Model):
    """What a change does to one case."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="case_edits")
    target = models.ForeignKey(EvalCase, models.PROTECT, related_name="edits")
    before: Case = RecordField(Case)  # type: ignore[assignment]
    # None retires the case.
    after: Case | None = RecordField(Case, null=True)  # type: ignore[assignment]

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["change", "target"], name="one_edit_per_case")
        ]

    def __str__(self) -> str:
        return self.before.message


class Verdict(models.TextChoices):
    APPROVE = "approve", _("Approved")
    SEND_BACK = "send-back", _("Asked for changes")
    COMMENT = "comment", _("Commented")


class Review(Permanent):
    change = models.ForeignKey(Change, models.PROTECT, related_name="reviews")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict)
    comment = models.TextField(blank=True)
    # What the reviewer was looking at.
    change_digest = models.CharField(max_length=71)
    run = models.ForeignKey("EvalRun", models.PROTECT, null=True, related_name="+")
    accepted = models.ManyToManyField(EvalCase, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            one_of("verdict", Verdict, "review_verdict"),
            models.CheckConstraint(
                condition=Q(verdict=Verdict.APPROVE) | ~Q(comment=""),
                name="review_approves_or_has_a_reason",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.author}: {self.get_verdict_display()}"
