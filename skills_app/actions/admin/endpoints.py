"""Model servers, and the replies that are saved from them."""

from functools import partial

from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skills_app.actions.changes.assistants import set_router
from skills_app.actions.changes.changes import altering_open_changes, propose_once
from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.models import Change, Endpoint, ModelReply, User
from skills_app.queries.deployments import is_released
from skills_app.queries.endpoints import last_release_naming, open_change_naming

FIXED_ADDRESS = gettext_lazy(
    "A release sends messages to this address, so it stays. To move, add a server with the new "
    "address and use that for routing. The move is then compared and reviewed."
)


@transaction.atomic
def save_endpoint(endpoint: Endpoint, *, actor: User) -> Endpoint:
    require_admin(actor)
    lock_catalogue()
    before = Endpoint.objects.filter(pk=endpoint.pk).values().first()
    if before and before["base_url"] != endpoint.base_url and is_released(endpoint.name):
        raise Refused("in_use", str(FIXED_ADDRESS))
    with altering_open_changes(actor):
        endpoint.save()
    audit(actor, "save_endpoint", endpoint, before=before, after=model_to_dict(endpoint))
    return endpoint


@transaction.atomic
def delete_endpoint(endpoint: Endpoint, *, actor: User) -> None:
    require_admin(actor)
    lock_catalogue()
    if reason := why_it_stays(endpoint):
        raise Refused("in_use", reason)
    audit(actor, "delete_endpoint", endpoint, before=model_to_dict(endpoint))
    endpoint.delete()


def why_it_stays(endpoint: Endpoint) -> str:
    """Empty for a server that can be removed."""
    if number := last_release_naming(endpoint):
        return _("Release %d names this server, so it cannot be removed.") % number
    if change := open_change_naming(endpoint):
        return _("The open change “%s” names this server, so it cannot be removed.") % change
    return ""


def use_endpoint(endpoint: Endpoint, assistant: str, *, actor: User) -> Change:
    """Opens a change in which its model chooses for the assistant."""
    require_admin(actor)
    use = partial(set_router, assistant=assistant, values=endpoint.router_settings, actor=actor)
    return propose_once(_("Route with %s") % endpoint.model, use, actor=actor)


@transaction.atomic
def drop_replies(*, actor: User) -> int:
    """Forget the saved model replies, for when a model has changed behind its name."""
    require_admin(actor)
    console = lock_catalogue()
    count, _kinds = ModelReply.objects.all().delete()
    audit(actor, "drop_replies", console, before={"replies": count})
    return count
