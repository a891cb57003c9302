"""Where a model server is in use."""

from skills_app.models import Change, Endpoint, Release
from skills_app.models.changes import OPEN

_NAMING = ("endpoint", "embedder_endpoint")


def last_release_naming(endpoint: Endpoint) -> int | None:
    """The number of the newest one. Even an old release may be rolled back to."""
    for number, roster in Release.objects.order_by("-number").values_list("number", "roster"):
        if any(
            getattr(a.router, key) == endpoint.name for a in roster.assistants for key in _NAMING
        ):
            return int(number)
    return None


def open_change_naming(endpoint: Endpoint) -> Change | None:
    for change in Change.objects.filter(state__in=OPEN).exclude(assistants=None):
        edits = change.assistants.by_name.values() if change.assistants else ()
        if any(edit.router.values.get(key) == endpoint.name for edit in edits for key in _NAMING):
            return change
    return None
