"""Pairs of skills that someone has said may stay alike."""

from django.db import models

from skills_app.models.people import User
from skills_app.models.skills import Skill


class DismissedOverlap(models.Model):
    # In the order of their names.
    first = models.ForeignKey(Skill, models.PROTECT, related_name="+")
    second = models.ForeignKey(Skill, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="dismissed_once")]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"
