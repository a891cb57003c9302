"""One try at a delivery: an e-mail or a webhook's message, in its reader's language."""

import smtplib

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from skills_app.core.finding import Finding, ProviderError
from skills_app.formats.webhooks import SENDER, Message, read_reply, write_post
from skills_app.i18n import say
from skills_app.jobs.places import standing_aside
from skills_app.models import Announcement, Delivery, User, Webhook
from skills_app.models.sealing import unseal
from skills_app.providers.webhooks import post


def send(delivery: Delivery) -> Finding | None:
    """Send a delivery, and return why it failed, or None. Never call it inside a transaction."""
    receiver = delivery.webhook or delivery.user
    assert receiver
    language = receiver.language or settings.LANGUAGE_CODE
    with translation.override(language):
        if isinstance(receiver, Webhook):
            return _to_webhook(delivery, receiver, language)
        return _by_email(delivery.announcement, receiver)


def _to_webhook(delivery: Delivery, webhook: Webhook, language: str) -> Finding | None:
    address, secret = unseal(webhook.sealed_address), unseal(webhook.sealed_secret)
    if address is None or secret is None:
        return Finding.of("hook_unreadable")
    announcement = delivery.announcement
    message = Message(
        id=f"msg_{delivery.key.hex}",
        type=announcement.topic or "test",
        time=announcement.created,
        finding=announcement.finding,
        text=say(announcement.finding),
        language=language,
        link=_link(announcement),
    )
    try:
        written = write_post(webhook.kind, message, address, secret, timezone.now())
        with standing_aside():
            status, body, wait = post(*written)
    except ProviderError as error:
        return error.finding
    failure = read_reply(webhook.kind, status, body)
    return failure.replace(args=failure.args | {"wait": wait}) if failure and wait else failure


def _by_email(announcement: Announcement, user: User) -> Finding | None:
    text = say(announcement.finding)
    way_out = _("To stop these e-mails, switch them off in your profile in Skill Console.")
    mail = EmailMessage(
        # A mail reader would decode what follows "=?" as an encoded word.
        subject=f"[{SENDER}] {text}".replace("=?", "= ?"),
        body="\n\n".join(filter(None, [text, _link(announcement), way_out])),
        to=[user.email],
        headers={"Auto-Submitted": "auto-generated"},
    )
    try:
        mail.send()
    except smtplib.SMTPAuthenticationError:
        return Finding.of("mail_sign_in")
    except (smtplib.SMTPRecipientsRefused, ValueError):
        return Finding.of("mail_address")
    except smtplib.SMTPResponseException as error:
        return Finding.of("mail_refused", code=error.smtp_code)
    except OSError:
        return Finding.of("mail_unreachable")
    return None


def _link(announcement: Announcement) -> str:
    return f"{settings.CONSOLE_URL}{announcement.path}" if settings.CONSOLE_URL else ""
