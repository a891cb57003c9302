"""An admin's settings: keys and the console's rules."""

import secrets
from collections.abc import Collection

from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import no_such_assistant
from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.core.catalogue import MAIN
from skills_app.models import ApiKey, Scope, User
from skills_app.queries.assistants import keyable_assistants
from skills_app.queries.reviewers import is_team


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
def create_key(
    name: str,
    scopes: Collection[str],
    *,
    user: User | None = None,
    assistant: str = MAIN,
    is_staging: bool = False,
    actor: User,
) -> str:
    """Make an API key and return its text, which is not stored and cannot be shown again."""
    require_admin(actor)
    if not 0 < len(name.strip()) <= 200:
        raise Refused("name", _("A key needs a name of up to 200 characters."))
    if (Scope.MANAGE in scopes) != (user is not None):
        raise Refused("scope", _("A key has a person if, and only if, it has the manage scope."))
    if assistant not in keyable_assistants():
        raise no_such_assistant(assistant)
    secret = "skc_" + secrets.token_urlsafe(32)
    key = ApiKey.objects.create(
        name=name,
        hashed=ApiKey.hash(secret),
        hint=secret[:8],
        scopes=sorted({*scopes}),
        user=user,
        assistant=assistant,
        is_staging=is_staging,
    )
    after = {"scopes": key.scopes, "user": user and user.username}
    audit(actor, "create_key", key, after=after | {"assistant": assistant, "staging": is_staging})
    return secret


@transaction.atomic
def revoke_key(key: ApiKey, *, actor: User) -> None:
    require_admin(actor)
    key.revoked = True
    key.save()
    audit(actor, "revoke_key", key)
