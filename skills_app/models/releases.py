"""Releases, and the record of which one is live."""

from django.db import models
from django.urls import reverse

from skills_app.analysis.assistants import Roster
from skills_app.core.catalogue import Catalogue
from skills_app.models.base import Permanent, RecordField
from skills_app.models.people import User
from skills_app.models.skills import Skill, Version


class Snapshot(Permanent):
    """A whole catalogue as it once stood, named by its content."""

    key = models.CharField(max_length=71, primary_key=True)
    catalogue: Catalogue = RecordField(Catalogue)  # type: ignore[assignment]

    def __str__(self) -> str:
        return self.key


class Release(Permanent):
    number = models.PositiveIntegerField(primary_key=True)
    # Of every skill, whichever assistants have it.
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
    roster: Roster = RecordField(Roster)  # type: ignore[assignment]
    title = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Published while people could approve their own changes.
    one_person = models.BooleanField()

    class Meta:
        ordering = ["-number"]

    def __str__(self) -> str:
        return str(self.number)

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.number])


class ReleaseFile(Permanent):
    """What a release gives one assistant."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    assistant = models.CharField(max_length=64)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
    # Stored, so that no later version of the exporter can change what runtimes were given.
    yaml = models.BinaryField()
    etag = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "assistant"], name="one_file_per_assistant")
        ]

    def __str__(self) -> str:
        return f"{self.release_id} for {self.assistant}"


class ReleaseEntry(Permanent):
    release = models.ForeignKey(Release, models.PROTECT, related_name="entries")
    skill = models.ForeignKey(Skill, models.PROTECT, related_name="entries")
    version = models.ForeignKey(Version, models.PROTECT, related_name="entries")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "skill"], name="one_version_per_skill")
        ]

    def __str__(self) -> str:
        return f"{self.release_id}: {self.version}"


class Deployment(Permanent):
    """The last row is live."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="deployments")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    # A release on trial, and the percentage of conversations that get it.
    canary = models.ForeignKey(Release, models.PROTECT, null=True, related_name="trials")
    share = models.PositiveSmallIntegerField(default=0)
    is_rollback = models.BooleanField(default=False)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(is_rollback=False) | ~models.Q(reason=""),
                name="rollback_has_a_reason",
            ),
            models.CheckConstraint(
                condition=models.Q(canary__isnull=True, share=0)
                | models.Q(canary__isnull=False, share__range=(1, 99)),
                name="canary_has_a_share",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.release_id} at {self.created}"


class WayAnswer(Permanent):
    """Someone has said how `main` chooses a skill, so the first page need not ask."""

    # What the first release begins with. Empty if there was one already, and a change took it.
    first_way = models.CharField(max_length=10, blank=True)

    def __str__(self) -> str:
        return self.first_way
