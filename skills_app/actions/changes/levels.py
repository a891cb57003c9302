"""Permission levels. New rules for one that assistants have go through a review."""

from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from skills_app.actions.changes.changes import altering_open_changes, gathering_change
from skills_app.actions.guards import Refused, audit, contribute, lock_catalogue, require_admin
from skills_app.models import Change, Draft, PermissionLevel, User, Version
from skills_app.models.skills import RULES, STANDARD_NAMES
from skills_app.queries.deployments import served_editions

_MOST_APPROVALS = 10


@transaction.atomic
def save_level(level: PermissionLevel, *, actor: User) -> Change | None:
    """Add or update a level. If its new rules must be reviewed, return their change."""
    require_admin(actor)
    lock_catalogue()
    stored = PermissionLevel.objects.filter(pk=level.pk).first()
    before = model_to_dict(stored) if stored else None
    if before and before["key"] != level.key:
        raise Refused("key", _("Skills refer to a level by its machine name, so that stays."))
    if not level.name and level.key not in STANDARD_NAMES:
        raise Refused("name", _("Give the level a name."))
    if not 1 <= level.approvals <= _MOST_APPROVALS:
        raise Refused("approvals", _("A level needs 1 to %d approvals.") % _MOST_APPROVALS)
    waiting = {}
    if before and _is_served(level):
        waiting = {
            rule: getattr(level, rule) for rule in RULES if getattr(level, rule) != before[rule]
        }
        for rule in waiting:
            setattr(level, rule, before[rule])
    with altering_open_changes(actor):
        level.save()
    if before != model_to_dict(level):
        audit(actor, "save_level", level, before=before, after=model_to_dict(level))
    return _propose(level, waiting, actor) if waiting else None


def _is_served(level: PermissionLevel) -> bool:
    return any(s.definition.level == level.key for c in served_editions() for s in c.skills)


def _propose(level: PermissionLevel, rules: dict[str, Any], actor: User) -> Change:
    change = gathering_change(_("New rules for “%s”") % level, actor=actor)
    edit, _is_new = change.level_edits.get_or_create(level=level, defaults={"rules": {}})
    edit.rules |= rules
    edit.save()
    before = {rule: getattr(level, rule) for rule in rules}
    audit(actor, "propose_level", level, before=before, after=rules | {"change": change.pk})
    contribute(change, actor)
    return change


@transaction.atomic
def delete_level(level: PermissionLevel, *, actor: User) -> None:
    require_admin(actor)
    lock_catalogue()
    if level.key in STANDARD_NAMES:
        raise Refused("standard", _("Imports rely on the three standard levels, so they stay."))
    drafted = Draft.objects.exclude(definition=None).values_list("definition", flat=True)
    if Version.objects.filter(level=level).exists() or any(
        definition and definition.level == level.key for definition in drafted.iterator()
    ):
        raise Refused("in_use", _("A version or a draft has this level, so it stays."))
    audit(actor, "delete_level", level, before=model_to_dict(level))
    level.delete()
