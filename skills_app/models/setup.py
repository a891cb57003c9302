"""What an admin sets up: the console itself, model servers, and keys."""

import hashlib

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from skills_app.models.people import User


class Console(models.Model):
    """One row. It doubles as the lock that every write to the catalogue takes."""

    one_person = models.BooleanField(_("let people approve their own changes"), default=False)
    # None keeps traces for ever.
    retention_days = models.PositiveIntegerField(
        _("days to keep conversations"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(36_500)],
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_console")]

    def __str__(self) -> str:
        return "Skill Console"


class Endpoint(models.Model):
    """An OpenAI-compatible server. Its key stays in the environment."""

    class Style(models.TextChoices):
        TOOLS = "tools", _("Function calling")
        JSON = "json", _("Structured answer, with a reason and a confidence")

    name = models.SlugField(_("name"), unique=True)
    base_url = models.CharField(_("address"), max_length=500)
    key_variable = models.CharField(_("key variable"), max_length=100, blank=True)
    timeout = models.PositiveIntegerField(
        _("seconds to wait"), default=60, validators=[MinValueValidator(1), MaxValueValidator(600)]
    )
    retries = models.PositiveIntegerField(
        _("retries"), default=2, validators=[MaxValueValidator(10)]
    )
    concurrency = models.PositiveIntegerField(
        _("requests at a time"), default=8, validators=[MinValueValidator(1), MaxValueValidator(64)]
    )
    # What "Test connection" tries and "Use for routing" proposes. A release keeps its own copy.
    model = models.CharField(_("model"), max_length=200)
    style = models.CharField(_("style"), max_length=5, choices=Style, default=Style.TOOLS)
    request_fields = models.JSONField(_("extra request fields"), default=dict, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Scope(models.TextChoices):
    RELEASES = "releases", _("Fetch releases")
    ROUTE = "route", _("Route messages")
    SEND_TRACES = "send-traces", _("Send traces")
    READ_TRACES = "read-traces", _("Read traces")
    REVEAL = "reveal", _("See personal data in traces")
    MANAGE = "manage", _("Act as a person")


DEFAULT_SCOPES = (Scope.RELEASES, Scope.ROUTE, Scope.SEND_TRACES)


class ApiKey(models.Model):
    name = models.CharField(_("name"), max_length=200)
    # The key is random and long, so a fast hash is enough.
    hashed = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)
    scopes = models.JSONField()
    # The person whose roles a key with the `manage` scope has.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    revoked = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["revoked", "-id"]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def hash(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()
