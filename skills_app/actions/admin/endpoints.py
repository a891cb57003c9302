"""Model servers, and the replies that are saved from them."""

from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skills_app.actions.changes.assistants import set_router
from skills_app.actions.changes.changes import altering_open_changes, open_change
from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.core.catalogue import MAIN
from skills_app.models import Change, Endpoint, ModelReply, User
from skills_app.queries.deployments import is_released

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
def use_endpoint(endpoint: Endpoint, *, actor: User) -> Change:
    """Opens a change that routes with its model."""
    require_admin(actor)
    change = open_change(_("Route with %s") % endpoint.model, actor=actor)
    set_router(change, MAIN, endpoint.router_settings, actor=actor)
    return change


@transaction.atomic
def drop_replies(*, actor: User) -> int:
    """Forget the saved model replies, for when a model has changed behind its name."""
    require_admin(actor)
    console = lock_catalogue()
    count, _kinds = ModelReply.objects.all().delete()
    audit(actor, "drop_replies", console, before={"replies": count})
    return count
