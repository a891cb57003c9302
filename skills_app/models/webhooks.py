"""The chats and programs that are told what happens."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from skills_app.models.base import one_of
from skills_app.models.people import Owner
from skills_app.models.sealing import unseal


class WebhookKind(models.TextChoices):
    JSON = "json", _("Plain JSON")
    SLACK = "slack", _("Slack")
    FEISHU = "feishu", _("Feishu")
    DINGTALK = "dingtalk", _("DingTalk")


class Webhook(models.Model):
    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(_("kind"), max_length=10, choices=WebhookKind)
    # Whoever knows a chat's address can write to it, so the address is a secret too.
    sealed_address = models.TextField()
    sealed_secret = models.TextField()
    topics = models.JSONField(default=list)
    # None hears about every team.
    team = models.ForeignKey(Owner, models.PROTECT, null=True, blank=True, related_name="+")
    language = models.CharField(_("language"), max_length=10, default="en")
    is_active = models.BooleanField(_("send messages"), default=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [one_of("kind", WebhookKind, "webhook_kind")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])

    @property
    def is_readable(self) -> bool:
        return unseal(self.sealed_address) is not None

    @property
    def is_signed(self) -> bool:
        return bool(unseal(self.sealed_secret))
