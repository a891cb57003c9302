"""Work that is done in the background."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from skills_app.core.finding import Finding
from skills_app.models.base import RecordField, one_of
from skills_app.models.changes import Change
from skills_app.models.people import User
from skills_app.models.skills import Skill


class RunState(models.TextChoices):
    QUEUED = "queued", _("Waiting to start")
    RUNNING = "running", _("Running")
    FINISHED = "finished", _("Finished")
    CANCELLED = "cancelled", _("Cancelled")
    FAILED = "failed", _("Could not finish")


UNDER_WAY = (RunState.QUEUED, RunState.RUNNING)


class Job(models.Model):
    """The state of some background work. A queue message only says that the row is worth a look."""

    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=RunState, default=RunState.QUEUED)
    # Whoever holds the lease may write results. Once it runs out, the sweep queues the job again.
    lease = models.UUIDField(null=True)
    lease_ends = models.DateTimeField(default=timezone.now)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    failure: Finding | None = RecordField(Finding, null=True)  # type: ignore[assignment]
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def is_under_way(self) -> bool:
        return self.state in UNDER_WAY


class Study(Job):
    """A job whose result is advice. Unlike a run, it is no evidence for publishing."""

    class Kind(models.TextChoices):
        WORDING = "wording"
        IDEAS = "ideas"
        REPLAY = "replay"
        TUNING = "tuning"
        SENTENCES = "sentences"
        REPORTS = "reports"
        AGREEMENT = "agreement"

    kind = models.CharField(max_length=10, choices=Kind)
    change = models.ForeignKey(Change, models.PROTECT, null=True, related_name="studies")
    skill = models.ForeignKey(Skill, models.PROTECT, null=True, related_name="studies")
    # Each holds a record, which `queries.studies` names for every kind and reads back.
    options = models.JSONField(default=dict)
    result = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [one_of("state", RunState, "study_state")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
