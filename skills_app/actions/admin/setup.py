"""An admin's settings: model servers, keys, the reply cache and the console's rules."""

import secrets
from collections.abc import Collection

from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skills_app.actions.changes.changes import altering_open_changes, open_change
from skills_app.actions.changes.drafts import set_router
from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.core.catalogue import MAIN
from skills_app.models import ApiKey, Change, Endpoint, ModelReply, Scope, User
from skills_app.queries.deployments import is_released
from skills_app.queries.reviewers import is_team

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


@transaction.atomic
def set_rules(*, one_person: bool, retention_days: int | None, actor: User) -> None:
    require_admin(actor)
    console = lock_catalogue()
    if one_person and is_team():
        raise Refused("team", _("More than one person works here, so a second has to approve."))
    before = model_to_dict(console)
    console.one_person, console.retention_days = one_person, retention_days
    console.save()
    audit(actor, "set_rules", console, before=before, after=model_to_dict(console))


@transaction.atomic
def create_key(name: str, scopes: Collection[str], *, user: User | None = None, actor: User) -> str:
    """Make an API key and return its text, which is not stored and cannot be shown again."""
    require_admin(actor)
    if not 0 < len(name.strip()) <= 200:
        raise Refused("name", _("A key needs a name of up to 200 characters."))
    if (Scope.MANAGE in scopes) != (user is not None):
        raise Refused("scope", _("A key has a person if, and only if, it has the manage scope."))
    secret = "skc_" + secrets.token_urlsafe(32)
    key = ApiKey.objects.create(
        name=name, hashed=ApiKey.hash(secret), hint=secret[:8], scopes=sorted({*scopes}), user=user
    )
    audit(actor, "create_key", key, after={"scopes": key.scopes, "user": user and user.username})
    return secret


@transaction.atomic
def revoke_key(key: ApiKey, *, actor: User) -> None:
    require_admin(actor)
    key.revoked = True
    key.save()
    audit(actor, "revoke_key", key)
