"""Putting word of something into inboxes, and in line for e-mail and webhooks."""

from collections.abc import Collection, Iterable
from functools import partial
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from skills_app.core.finding import Finding
from skills_app.core.record import digest
from skills_app.jobs import broker
from skills_app.models import Announcement, Delivery, Notification, User, Webhook


@transaction.atomic
def announce(
    topic: str,
    finding: Finding,
    path: str,
    *,
    to: Iterable[User],
    teams: Collection[int] | None,
    once: object = None,
    actor: User | None,
) -> None:
    """Put word of something in people's inboxes, and in line for e-mail and webhooks.

    It only writes rows, in the action's own transaction, so word is neither lost nor early. `teams`
    holds the ids of the Owners concerned, or is None if all are. With `once`, any JSON data, a
    second call with the same topic and data does nothing.
    """
    announcement, is_new = Announcement.objects.get_or_create(
        key=uuid4().hex if once is None else digest([topic, once]),
        defaults={"topic": topic, "finding": finding, "path": path},
    )
    if not is_new:
        return
    readers = {user for user in to if user.is_active and user != actor}
    Notification.objects.bulk_create(
        Notification(announcement=announcement, user=user) for user in readers
    )
    waiting = partial(Delivery, announcement=announcement, queued=timezone.now())
    rows = [
        waiting(webhook=webhook)
        for webhook in Webhook.objects.filter(is_active=True)
        if topic in webhook.topics
        and (teams is None or webhook.team_id is None or webhook.team_id in teams)
    ]
    # The console's word about failed deliveries is not itself delivered.
    rows += [waiting(user=user) for user in readers if topic and gets_email(user)]
    for row in Delivery.objects.bulk_create(rows):
        transaction.on_commit(partial(broker.send, "deliver", row.pk))


def gets_email(user: User) -> bool:
    return bool(settings.SENDS_EMAIL and user.is_active and user.wants_email and user.email)
