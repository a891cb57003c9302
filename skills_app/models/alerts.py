"""Word that a skill lost traffic after a release."""

from django.db import models
from django.utils import timezone

from skills_app.analysis.evaluation.result import Rate
from skills_app.core.catalogue import MAIN
from skills_app.models.base import RecordField
from skills_app.models.releases import Release
from skills_app.models.skills import Skill


class Alert(models.Model):
    skill = models.ForeignKey(Skill, models.PROTECT, related_name="alerts")
    assistant = models.CharField(max_length=64, default=MAIN)
    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    previous = models.ForeignKey(Release, models.PROTECT, related_name="+")
    # The skill's share of all that assistant's messages on each.
    before: Rate = RecordField(Rate)  # type: ignore[assignment]
    after: Rate = RecordField(Rate)  # type: ignore[assignment]
    dismissed = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["skill", "release", "assistant"], name="one_alert_per_release"
            )
        ]

    def __str__(self) -> str:
        return f"{self.skill} in release {self.release_id}"
