"""Listing skills that compete, and drawing their boundary or letting them stay alike."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.changes import propose_once, require_editor
from skills_app.actions.changes.drafts import save_draft, working_definition
from skills_app.actions.guards import Refused, audit, require
from skills_app.analysis.suggestions.boundary import Ground, Side, Tried, best_sides, try_sides
from skills_app.core.finding import Finding, ProviderError
from skills_app.models import Change, DismissedOverlap, Skill, User
from skills_app.queries.access import edits_for
from skills_app.queries.catalogue import catalogue_of, live_edition, live_release
from skills_app.queries.overlaps import (
    Overlap,
    Pair,
    cases_near,
    dismissed_pairs,
    find_overlaps,
    reported_between,
)
from skills_app.routers.routers import embedder_for


def list_overlaps(
    assistant: str, *, dismissed: bool, skill: str, actor: User, waits: bool = True
) -> tuple[list[Overlap], Finding | None]:
    """The pairs that compete, and the embedder's failure if only spelling could be compared."""
    live, failure, hidden = live_release(), None, dismissed_pairs()
    try:
        embedder = embedder_for(catalogue_of(live, assistant))
        found = find_overlaps(live, assistant, embedder, actor, waits=waits)
    except ProviderError as error:
        found, failure = find_overlaps(live, assistant, None, actor), error.finding
    wanted = (each for each in found if not skill or skill in each.pair)
    return [each for each in wanted if (each.pair in hidden) == dismissed], failure


class Boundary(NamedTuple):
    sides: Sequence[Side]
    tried: Tried
    reported: set[int]
    # The embedder's, if only spelling could be compared.
    failure: Finding | None


def try_boundary(pair: Pair, sides: Sequence[Side] | None = None, *, actor: User) -> Boundary:
    """What these sides would do, for every assistant that has both. With none, the best found."""
    require_editor(actor)
    live, reported = live_edition(), reported_between(pair, actor)
    skills = live.by_name[pair[0]], live.by_name[pair[1]]
    having = [each for each in live.catalogues.values() if each.by_name.keys() >= set(pair)]

    def attempt(failure: Finding | None) -> Boundary:
        grounds = [
            Ground.around(
                pair, c, None if failure else embedder_for(c), cases_near(pair, c, reported, actor)
            )
            for c in having
        ]
        if sides:
            return Boundary(sides, try_sides(skills, sides, grounds), reported, failure)
        return Boundary(*best_sides(skills, grounds, reported), reported, failure)

    try:
        return attempt(None)
    except ProviderError as error:
        return attempt(error.finding)


def draw_boundary(first: Skill, second: Skill, sides: Sequence[Side], *, actor: User) -> Change:
    """Opens a change that gives each skill its side."""

    def draw(change: Change) -> None:
        if not any(map(any, sides)):
            raise Refused("empty", _("Write a line for at least one of the two skills."))
        for skill, other, side in zip((first, second), (second, first), sides, strict=True):
            held = working_definition(change, skill)
            if (wording := side.applied_to(held.wording, other.name)) != held.wording:
                edited = held.replace(wording=wording)
                save_draft(change, skill, edited, loaded=held.digest, actor=actor)

    title = _("Boundary between %(first)s and %(second)s") % {"first": first, "second": second}
    return propose_once(title, draw, actor=actor)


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
