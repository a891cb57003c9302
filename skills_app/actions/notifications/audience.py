"""The people whom something concerns."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from skills_app.analysis.differences import differences
from skills_app.models import (
    Change,
    Owner,
    Release,
    Review,
    Role,
    User,
    Verdict,
)
from skills_app.queries.catalogue import edition_of
from skills_app.queries.people import people
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import affected_owners


def editors_or_admins(teams: Collection[int]) -> list[User]:
    return members_or_admins(teams, active_people(), [Role.EDITOR])


def admins() -> QuerySet[User]:
    return active_people().filter(is_superuser=True)


def active_people() -> QuerySet[User]:
    return people().filter(is_active=True)


def members_of(
    teams: Collection[int] | None, among: QuerySet[User], roles: Collection[str] = Role.values
) -> QuerySet[User]:
    in_teams = Q() if teams is None else Q(memberships__owner__in=teams)
    return among.filter(in_teams, memberships__role__in=roles)


def members_or_admins(
    teams: Collection[int] | None, among: QuerySet[User], roles: Collection[str]
) -> list[User]:
    members = members_of(teams, among, roles)
    staffed = set(members.values_list("memberships__owner", flat=True))
    is_covered = staffed and staffed >= set(teams or ())
    return [*members, *([] if is_covered else among.filter(is_superuser=True))]


def worked_on(changes: QuerySet[Change]) -> QuerySet[User]:
    verdicts = Review.objects.filter(change__in=changes).exclude(verdict=Verdict.COMMENT)
    return (
        active_people()
        .filter(Q(changes__in=changes) | Q(pk__in=verdicts.values("author")))
        .distinct()
    )


def teams_affected(proposal: Proposal) -> set[int] | None:
    """The ids of the teams concerned, or None if none is, as with routing settings alone."""
    owners = affected_owners(proposal.change)
    return {owner.pk for owner in owners} or None


def teams_between(one: Release, other: Release) -> set[int] | None:
    old, new = edition_of(one), edition_of(other)
    if old.assistants != new.assistants:
        return None
    pairs = differences(old, new)
    named = {name for pair in pairs for name in pair.parts.get("owner", ())}
    teams = Owner.objects.filter(Q(skills__name__in=[p.name for p in pairs]) | Q(name__in=named))
    return set(teams.values_list("pk", flat=True))
