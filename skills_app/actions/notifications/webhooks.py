"""An admin's webhooks."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.actions.notifications.deliveries import try_once
from skills_app.actions.notifications.recipients import news
from skills_app.formats.webhooks import is_standard_secret, new_secret
from skills_app.models import (
    Announcement,
    Delivery,
    DeliveryState,
    Topic,
    User,
    Webhook,
    WebhookKind,
)
from skills_app.models.sealing import seal, unseal
from skills_app.providers.server import is_web_address

MOST_WEBHOOKS = 200
LONGEST_SECRET = 2000


@sensitive_variables()
@transaction.atomic
def save_webhook(
    webhook: Webhook,
    *,
    address: str = "",
    secret: str = "",
    renew_secret: bool = False,
    actor: User,
) -> str:
    """Add or update a webhook. If a secret had to be made, return it, to be shown once.

    An empty `address` or `secret` keeps the stored one; `renew_secret` forgets that secret. Plain
    JSON is always signed.
    """
    require_admin(actor)
    lock_catalogue()
    old = Webhook.objects.filter(pk=webhook.pk).first()
    if old is None and Webhook.objects.count() >= MOST_WEBHOOKS:
        raise Refused("too_many", _("A console can have up to %d webhooks.") % MOST_WEBHOOKS)
    # What was stored for one service is of no use to another.
    same = old if old and old.kind == webhook.kind else None
    old_address = same and unseal(same.sealed_address)
    old_secret = (same and unseal(same.sealed_secret)) or ""
    address = address.strip() or old_address or ""
    secret, made = secret.strip() or ("" if renew_secret else old_secret), ""
    if webhook.kind == WebhookKind.JSON and not secret:
        secret = made = new_secret()
    _check(webhook)
    _check_secrets(webhook.kind, address, secret)
    webhook.topics = [topic for topic in Topic.values if topic in webhook.topics]
    webhook.sealed_address, webhook.sealed_secret = seal(address), seal(secret)
    webhook.save()
    entered = {"new_address": address != old_address, "new_secret": secret != old_secret}
    after = _settings(webhook) | {key: True for key, is_new in entered.items() if is_new}
    audit(actor, "save_webhook", webhook, before=old and _settings(old), after=after)
    return made


@transaction.atomic
def delete_webhook(webhook: Webhook, *, actor: User) -> None:
    require_admin(actor)
    lock_catalogue()
    if stored := Webhook.objects.filter(pk=webhook.pk).first():
        audit(actor, "delete_webhook", stored, before=_settings(stored))
        stored.delete()


def send_test(webhook: Webhook, *, actor: User) -> Delivery:
    """Send a test message, once and at once, because the admin is waiting to hear how it went."""
    require_admin(actor)
    with transaction.atomic():
        said = Announcement.objects.create(finding=news("test", who=actor), path="/")
        delivery = Delivery.objects.create(
            announcement=said, webhook=webhook, tries=1, state=DeliveryState.GIVEN_UP
        )
        audit(actor, "test_webhook", webhook)
    delivery.failure = try_once(delivery)
    delivery.state = DeliveryState.GIVEN_UP if delivery.failure else DeliveryState.SENT
    Delivery.objects.filter(pk=delivery.pk).update(state=delivery.state, failure=delivery.failure)
    return delivery


def _check(webhook: Webhook) -> None:
    if not 0 < len(webhook.name.strip()) <= 200:
        raise Refused("name", _("A webhook needs a name of up to 200 characters."))
    if webhook.kind not in WebhookKind.values:
        raise Refused("kind", _("Choose the kind of webhook."))
    if not webhook.topics or not set(webhook.topics) <= set(Topic.values):
        raise Refused("topics", _("Choose at least one of the events on offer."))
    if webhook.language not in dict(settings.LANGUAGES):
        raise Refused("language", _("Choose one of the console's languages."))


def _check_secrets(kind: str, address: str, secret: str) -> None:
    is_plain = address.isprintable() and " " not in address and len(address) <= LONGEST_SECRET
    if not (is_plain and is_web_address(address)):
        raise Refused("address", _("Enter the webhook's address. It begins with https or http."))
    if not secret.isprintable() or len(secret) > LONGEST_SECRET:
        raise Refused("secret", _("That is not a signing secret. Copy it again."))
    if kind == WebhookKind.SLACK and secret:
        raise Refused("secret", _("Slack checks no signature. Leave the signing secret empty."))
    if kind == WebhookKind.JSON and not is_standard_secret(secret):
        sentence = _(
            "For plain JSON, a signing secret is whsec_ and then 24 to 64 bytes in Base64. Leave "
            "it empty to have one made."
        )
        raise Refused("secret", sentence)


def _settings(webhook: Webhook) -> dict[str, Any]:
    return {
        "name": webhook.name,
        "kind": webhook.kind,
        "topics": webhook.topics,
        "owner": webhook.team.name if webhook.team else None,
        "language": webhook.language,
        "is_active": webhook.is_active,
        "signed": webhook.is_signed,
    }
