"""Lists of changes, and of their reviews."""

from django.db.models import Count, QuerySet

from skills_app.models import OPEN, UNUSED, Change, Release, Review


def find_changes(state: str = "") -> QuerySet[Change]:
    changes = Change.objects.select_related("author")
    return changes.filter(state=state) if state else changes


def open_changes() -> QuerySet[Change]:
    """Those with something in them. Until then, a change is nobody's business."""
    return find_changes().exclude(UNUSED).filter(state__in=OPEN)


def open_change_or_none(pk: int) -> Change | None:
    return open_changes().filter(pk=pk).first()


def closed_changes() -> QuerySet[Change]:
    return find_changes().exclude(UNUSED).exclude(state__in=OPEN)


def changes_to_levels() -> QuerySet[Change]:
    """The open ones that hold new rules for a permission level."""
    return open_changes().exclude(level_edits=None)


def changes_in(release: Release) -> QuerySet[Change]:
    """The one that made it, and later ones that gave assistants nothing new."""
    return release.changes.select_related("author")


def reviews_of(change: Change) -> QuerySet[Review]:
    """Oldest first, each with how many broken cases it accepted."""
    reviews = change.reviews.select_related("author")
    return reviews.annotate(accepted_count=Count("accepted")).order_by("id")
