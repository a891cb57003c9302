"""Marking one's own notifications as read. It governs nothing, so it is not audited."""

from collections.abc import Collection

from skills_app.models import User
from skills_app.queries.notifications import notifications_for


def mark_read(ids: Collection[int] | None = None, *, up_to: int | None = None, actor: User) -> int:
    """Mark these as read, or with no `ids` all. Those newer than `up_to` stay unread."""
    unread = notifications_for(actor, unread=True)
    if ids is not None:
        unread = unread.filter(pk__in=ids)
    if up_to is not None:
        unread = unread.filter(pk__lte=up_to)
    return unread.update(read=True)
