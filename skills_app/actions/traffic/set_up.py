"""Setting an assistant up from its conversations."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import no_such_assistant, set_assistant
from skills_app.actions.changes.changes import gathering_change
from skills_app.actions.guards import Refused, require_admin
from skills_app.actions.traffic.agreement import measure_agreement
from skills_app.core.catalogue import Way
from skills_app.models import Change, User
from skills_app.queries.agreement import as_set_up
from skills_app.queries.observed import Observed, observed


def propose_set_up(assistant: str, *, actor: User) -> Observed:
    """For admins, since it reads prompts unmasked and chooses where customers' words are sent."""
    require_admin(actor)
    live = as_set_up(assistant, None)
    if live is None:
        raise no_such_assistant(assistant)
    if found := observed(live):
        return found
    raise Refused("no_traffic", _("This assistant has sent no conversations yet."))


@transaction.atomic
def set_up(
    assistant: str,
    *,
    way: Way,
    model: str,
    endpoint: str,
    system_prompt: str,
    skills: Collection[str] | None,
    actor: User,
) -> Change:
    """Opens a change with this set-up, and starts measuring the agreement that it would give."""
    require_admin(actor)
    live = as_set_up(assistant, None)
    if live is None:
        raise no_such_assistant(assistant)
    if model and not endpoint:
        raise Refused("no_server", _("Choose the server that runs this model."))
    title = _("Set up “%s” from its conversations") % (live.title or live.name)
    change = gathering_change(title, actor=actor)
    router = {"model": model, "endpoint": model and endpoint, "system_prompt": system_prompt}
    set_assistant(change, assistant, way=way, skills=skills, router=router, actor=actor)
    if as_set_up(assistant, change) == live:
        raise Refused("empty", _("The assistant is set up like this already."))
    measure_agreement(assistant, change, actor=actor)
    return change
