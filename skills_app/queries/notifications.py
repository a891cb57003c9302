"""A person's notifications, the webhooks, and how deliveries went."""

from django.db.models import OuterRef, QuerySet, Subquery

from skills_app.models import Delivery, Notification, User, Webhook


def notifications_for(user: User, *, unread: bool = False) -> QuerySet[Notification]:
    theirs = Notification.objects.filter(user=user).select_related("announcement")
    return theirs.filter(read=False) if unread else theirs


def deliveries(webhook: Webhook | None) -> QuerySet[Delivery]:
    """Newest first. With None, the e-mails."""
    return Delivery.objects.filter(webhook=webhook).select_related("announcement", "user")


def failed_emails() -> QuerySet[Delivery]:
    return deliveries(None).exclude(failure=None)


def all_webhooks() -> QuerySet[Webhook]:
    return Webhook.objects.select_related("team")


def last_tries() -> list[tuple[Webhook, Delivery | None]]:
    """Each webhook, with its newest delivery that has been tried."""
    tried = Delivery.objects.filter(webhook=OuterRef("pk"), tries__gt=0)
    rows = all_webhooks().annotate(last=Subquery(tried.values("pk")[:1]))
    last = Delivery.objects.in_bulk([row.last for row in rows if row.last])
    return [(row, last.get(row.last)) for row in rows]
