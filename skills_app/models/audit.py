"""Who did what to which, before and after."""

from django.db import models

from skills_app.models.base import Permanent
from skills_app.models.people import User


class AuditEvent(Permanent):
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    verb = models.CharField(max_length=40)
    target_type = models.CharField(max_length=40)
    target_id = models.CharField(max_length=100)
    # Names as they were, since both can change.
    actor_name = models.TextField()
    target_name = models.TextField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    # The names and values above, folded for searching.
    text = models.TextField(default="")

    class Meta:
        ordering = ["-id"]
        # Most end in the id, so that a filter's newest page is read without sorting.
        indexes = [
            models.Index(fields=["actor", "id"]),
            models.Index(fields=["verb", "id"]),
            models.Index(fields=["target_type", "id"]),
            models.Index(fields=["target_type", "target_id", "id"]),
            models.Index(fields=["created", "id"]),
        ]

    def __str__(self) -> str:
        return f"{self.actor_name} {self.verb} {self.target_name}"
