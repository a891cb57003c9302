"""Answering a new console's first question: how does its assistant choose a skill?"""

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import altering_open_changes, gathering_change
from skills_app.actions.guards import audit, lock_catalogue, require_admin
from skills_app.core.catalogue import MAIN, Way
from skills_app.models import Change, User, WayAnswer
from skills_app.queries.catalogue import catalogue_of, live_release


@transaction.atomic
def state_way(way: Way, *, actor: User) -> Change | None:
    """Say how `main` chooses. If a release has it otherwise, return the change to review."""
    require_admin(actor)
    console, live = lock_catalogue(), live_release()
    with altering_open_changes(actor):
        WayAnswer.objects.create(first_way="" if live else way)
    audit(actor, "state_way", console, after={"way": way})
    if catalogue_of(live, MAIN).way == way:
        return None
    change = gathering_change(_("How the assistant chooses a skill"), actor=actor)
    set_assistant(change, MAIN, way=way, actor=actor)
    return change
