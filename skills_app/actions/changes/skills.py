"""Creating a skill, and giving one another title or team."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import give_skill
from skills_app.actions.changes.changes import (
    altering_open_changes,
    ask_for_review,
    gathering_change,
)
from skills_app.actions.changes.drafts import put_draft
from skills_app.actions.guards import (
    Refused,
    audit,
    contribute,
    lock_catalogue,
    lock_for_editing,
    require,
)
from skills_app.core.finding import Finding
from skills_app.core.lint.credentials import secrets_in
from skills_app.core.lint.errors import is_valid_name
from skills_app.core.skill import Definition
from skills_app.i18n import say
from skills_app.models import OPEN, Change, ChangeState, Owner, Skill, User
from skills_app.queries.access import edits_for
from skills_app.queries.deployments import served_editions


@transaction.atomic
def create_skill(
    change: Change,
    *,
    name: str,
    title: str,
    owner: Owner,
    definition: Definition,
    assistants: Collection[str] | None = None,
    actor: User,
) -> Skill:
    """Begin a skill in a change. Its name is taken at once, and it goes live with the change.

    With no `assistants`, those that have all skills get it.
    """
    require_editor_of(owner, actor)
    lock_for_editing(change, actor)
    _check_title(title)
    if not is_valid_name(name):
        raise Refused(
            "name",
            _("A machine name is 1 to 64 English letters, digits, _ or -, and is not “none”."),
        )
    skill = Skill.objects.filter(name__iexact=name).first() or Skill()
    # A name that only a discarded change ever used is free again.
    if skill.pk and (skill.versions.exists() or skill.drafts.filter(change__state__in=OPEN)):
        raise Refused("name", _("A skill called “%s” exists already. Choose another name.") % name)
    skill.name, skill.title, skill.owner = skill.name or name, title, owner
    skill.save()
    put_draft(change, skill, definition, actor)
    give_skill(change, skill.name, assistants, actor)
    audit(actor, "create_skill", skill, after={"change": change.pk, **definition.data()})
    return skill


@transaction.atomic
def describe_skill(skill: Skill, *, title: str, owner: Owner, actor: User) -> Change | None:
    """Gives a skill another title or team. Returns the change that waits for review, if one must.

    Customers hear a title, and both teams have to agree to a hand-over. So only the title of a
    skill that no assistant has is changed at once.
    """
    lock_catalogue()
    skill.refresh_from_db()
    require_editor_of(skill.owner, actor)
    title = "" if title == str(skill) else title
    _check_title(title)
    if title and not any(skill.name in each.by_name for each in served_editions()):
        _retitle(skill, title, actor)
        title = ""
    giver, taker = skill.owner, None if owner == skill.owner else owner
    if not (title or taker):
        return None
    heading = (
        _("Hand skills from %(giver)s to %(taker)s") if taker else _("New titles for %(giver)s")
    )
    change = gathering_change(heading % {"giver": giver, "taker": taker}, actor=actor)
    change.label_edits.update_or_create(skill=skill, defaults={"title": title, "owner": taker})
    before = {"title": str(skill), "owner": giver.name}
    after = {"title": title or str(skill), "owner": owner.name, "change": change.pk}
    audit(actor, "propose_labels", skill, before=before, after=after)
    contribute(change, actor)
    if change.state == ChangeState.DRAFT:
        ask_for_review(change, actor=actor)
    return change


def _check_title(title: str) -> None:
    """A title is copied into changes' names and notifications, where no withdrawal could follow."""
    if any(secrets_in(title)):
        raise Refused("secret", say(Finding.of("lint_secret", field="title")))


def _retitle(skill: Skill, title: str, actor: User) -> None:
    before, skill.title = {"title": str(skill)}, title
    with altering_open_changes(actor):
        skill.save()
    audit(actor, "describe_skill", skill, before=before, after={"title": title})


def require_editor_of(owner: Owner, actor: User) -> None:
    require(edits_for(actor, owner), _("Only the editors of %s can do this.") % owner)
