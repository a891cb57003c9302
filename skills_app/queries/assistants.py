"""Which assistants there are, or soon will be, and what is known of each."""

from django.db.models import QuerySet

from skills_app.analysis.assistants import Assistant
from skills_app.core.catalogue import MAIN
from skills_app.models import OPEN, ApiKey, Change, ChangeState, WayAnswer
from skills_app.queries.catalogue import live_edition
from skills_app.queries.deployments import served_editions


def keyable_assistants() -> dict[str, Assistant]:
    """Those that are served, and those that an open change adds, which a staging key can try."""
    live = live_edition().assistants
    proposed = (each.assistants.applied_to(live) for each in _editing(OPEN) if each.assistants)
    found: dict[str, Assistant] = {}
    for assistants in (live, *(each.assistants for each in served_editions()), *proposed):
        found |= {each.name: each for each in assistants if each.name not in found}
    return found


def changes_to_assistant(name: str) -> list[Change]:
    return [each for each in _editing(OPEN) if each.assistants and name in each.assistants.by_name]


def keys_of(assistant: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(assistant=assistant, revoked=False)


def is_way_unasked() -> bool:
    """Whether `main` has its way only by default: nobody has stated it, or proposed another."""
    if WayAnswer.objects.exists() or len(live_edition().assistants) > 1:
        return False
    return not any(each.edit_to(MAIN).way for each in _editing((*OPEN, ChangeState.PUBLISHED)))


def _editing(states: tuple[ChangeState, ...]) -> QuerySet[Change]:
    return Change.objects.filter(state__in=states).exclude(assistants=None).select_related("author")
