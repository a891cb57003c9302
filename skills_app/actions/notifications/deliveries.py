"""Trying a delivery until it arrives or is given up. A message may arrive twice, never be lost."""

import logging
import traceback
from datetime import timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from skills_app.actions.notifications.announce import announce, gets_email
from skills_app.actions.notifications.audience import admins
from skills_app.actions.notifications.recipients import news
from skills_app.actions.notifications.sending import send
from skills_app.core.finding import Finding
from skills_app.jobs import broker
from skills_app.models import Webhook
from skills_app.models.notifications import Announcement, Delivery, DeliveryState

# After each failed try but the last. The third outlasts DingTalk's ten minutes of throttling.
_WAITS = [timedelta(minutes=minutes) for minutes in (0.5, 2, 15, 60, 240, 720)]
MOST_TRIES = len(_WAITS) + 1
KEPT = timedelta(days=90)
_LEASE = timedelta(minutes=3)
# A queue message that has not been acted on after this long counts as lost.
_LOST_AFTER = timedelta(minutes=1)
_STEP = 500
logger = logging.getLogger(__name__)


def deliver(pk: int) -> None:
    """Make a delivery's next try. Safe to call twice or early: a try is claimed once it is due."""
    now = timezone.now()
    waiting = Delivery.objects.filter(pk=pk, state=DeliveryState.WAITING)
    delivery = waiting.filter(due__lte=now).first()
    if delivery is None:
        return
    unclaimed = waiting.filter(tries=delivery.tries, due__lte=now)
    if not _is_wanted(delivery):
        unclaimed.update(state=DeliveryState.DROPPED)
        return
    tries = delivery.tries + 1
    if not unclaimed.update(tries=min(tries, MOST_TRIES), due=now + _LEASE, queued=None):
        return
    # Past the last try only if its worker died.
    failure = try_once(delivery) if tries <= MOST_TRIES else Finding.of("delivery_crashed")
    # Empty if this try outlasted its lease and another has begun.
    mine = waiting.filter(due=now + _LEASE)
    if failure is None:
        waiting.update(state=DeliveryState.SENT, failure=None)
    elif delivery.webhook and failure == Finding.of("hook_gone", code=HTTPStatus.GONE.value):
        with transaction.atomic():
            if mine.update(failure=failure, state=DeliveryState.GIVEN_UP):
                _switch_off(delivery.webhook)
    elif tries < MOST_TRIES:
        wait = max(_WAITS[tries - 1], timedelta(seconds=float(failure.args.get("wait", 0))))
        mine.update(failure=failure, due=timezone.now() + wait)
    else:
        with transaction.atomic():
            if mine.update(failure=failure, state=DeliveryState.GIVEN_UP):
                _tell_admins(delivery)


def try_once(delivery: Delivery) -> Finding | None:
    try:
        return send(delivery)
    except Exception as error:
        # Without the error's own words, which may hold the address.
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Delivery %s failed with %s\n%s", delivery.pk, type(error).__name__, place)
        return Finding.of("delivery_crashed")


def queue_due() -> None:
    """Queue retries whose wait is over, lost messages, and tries whose worker died."""
    now = timezone.now()
    due = Delivery.objects.filter(
        Q(queued=None) | Q(queued__lt=now - _LOST_AFTER), state=DeliveryState.WAITING, due__lte=now
    )
    if ids := list(due.order_by("due").values_list("pk", flat=True)[:_STEP]):
        due.filter(pk__in=ids).update(queued=now)
        for pk in ids:
            broker.send("deliver", pk)


def drop_old() -> None:
    old = Announcement.objects.filter(created__lt=timezone.now() - KEPT)
    if ids := list(old.values_list("pk", flat=True)[:_STEP]):
        Announcement.objects.filter(pk__in=ids).delete()


def _is_wanted(delivery: Delivery) -> bool:
    if delivery.webhook:
        return delivery.webhook.is_active
    return delivery.user is not None and gets_email(delivery.user)


def _switch_off(webhook: Webhook) -> None:
    """Stop writing to a receiver that has asked for no more, unless it has a new address since."""
    same = Webhook.objects.filter(pk=webhook.pk, sealed_address=webhook.sealed_address)
    if same.filter(is_active=True).update(is_active=False):
        said = news("webhook_gone", name=webhook)
        announce("", said, webhook.get_absolute_url(), to=admins(), teams=None, actor=None)


def _tell_admins(delivery: Delivery) -> None:
    """Tell admins that a delivery was given up, at most daily for each webhook and for e-mail."""
    webhook = delivery.webhook
    announce(
        "",
        news("webhook_given_up", name=webhook) if webhook else news("email_given_up"),
        reverse("webhooks"),
        to=admins(),
        teams=None,
        once=[delivery.webhook_id, str(timezone.localdate())],
        actor=None,
    )
