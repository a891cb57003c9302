"""The draft that a conversation is tried on."""

from skills_app.models import Change
from skills_app.queries.inbox import open_changes


def change_if_any(pk: int) -> Change | None:
    return Change.objects.filter(pk=pk).first()


def open_change_if_any(pk: int) -> Change | None:
    return open_changes().filter(pk=pk).first()
