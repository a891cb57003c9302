"""Listing skills that compete, and drawing their boundary or letting them stay alike."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.changes import open_change
from skills_app.actions.changes.drafts import save_draft, working_definition
from skills_app.actions.guards import audit, require
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.skill import NotFor
from skills_app.models import Change, DismissedOverlap, Skill, User
from skills_app.queries.access import edits_for
from skills_app.queries.catalogue import catalogue_of, live_release
from skills_app.queries.overlaps import Overlap, dismissed_pairs, find_overlaps
from skills_app.routers.routers import embedder_for


def list_overlaps(
    assistant: str, *, dismissed: bool, skill: str, actor: User
) -> tuple[list[Overlap], Finding | None]:
    """The pairs that compete, and the embedder's failure if only spelling could be compared."""
    live, failure, hidden = live_release(), None, dismissed_pairs()
    try:
        found = find_overlaps(live, assistant, embedder_for(catalogue_of(live, assistant)), actor)
    except ProviderError as error:
        found, failure = find_overlaps(live, assistant, None, actor), error.finding
    wanted = (each for each in found if not skill or skill in each.pair)
    return [each for each in wanted if (each.pair in hidden) == dismissed], failure


@transaction.atomic
def draw_boundary(
    first: Skill, second: Skill, lines: Mapping[Skill, str], *, actor: User
) -> Change:
    """Opens a change in which each skill points to the other. `lines` say what each is not for."""
    title = _("Boundary between %(first)s and %(second)s") % {"first": first, "second": second}
    change = open_change(title, actor=actor)
    for skill, other in ((first, second), (second, first)):
        held = working_definition(change, skill)
        not_for = dict.fromkeys(
            [*held.wording.not_for, NotFor(text=lines[skill], instead=other.name)]
        )
        wording = held.wording.replace(not_for=tuple(not_for))
        save_draft(change, skill, held.replace(wording=wording), loaded=held.digest, actor=actor)
    return change


@transaction.atomic
def set_dismissed(first: Skill, second: Skill, *, is_dismissed: bool, actor: User) -> None:
    allowed = edits_for(actor, first.owner) or edits_for(actor, second.owner)
    require(allowed, _("Only the editors of one of the two skills can do this."))
    first, second = sorted((first, second), key=lambda skill: skill.name)
    if is_dismissed:
        DismissedOverlap.objects.get_or_create(
            first=first, second=second, defaults={"author": actor}
        )
    else:
        DismissedOverlap.objects.filter(first=first, second=second).delete()
    audit(actor, "dismiss_overlap", first, after={"other": second.name, "dismissed": is_dismissed})
