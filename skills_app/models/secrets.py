"""Secrets that a version or a draft holds."""

from django.db import models

from skills_app.models.changes import Change
from skills_app.models.skills import Skill, Version


class StoredSecret(models.Model):
    """Where one is, and never what it is."""

    skill = models.ForeignKey(Skill, models.PROTECT, related_name="secrets")
    is_file = models.BooleanField()
    # The attachment's path, or the field's name.
    place = models.TextField()
    # Those that hold it or held it, and the changes whose drafts do.
    versions = models.ManyToManyField(Version, related_name="secrets")
    changes = models.ManyToManyField(Change, related_name="secrets")
    withdrawn = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.skill}: {self.place}"
