"""The people who use a console, and their teams."""

from functools import cache
from zoneinfo import available_timezones

from allauth.mfa.models import Authenticator
from django.db.models import Count, Q, QuerySet

from skills_app.models import Owner, Role, User
from skills_app.models.people import COMMAND_LINE


def people() -> QuerySet[User]:
    return User.objects.exclude(username=COMMAND_LINE).order_by("-is_active", "name", "username")


def people_with_roles() -> QuerySet[User]:
    return people().prefetch_related("memberships__owner")


def reviewers() -> QuerySet[User]:
    """Admins and every team's reviewers, once for each role that they have."""
    return people().filter(Q(is_superuser=True) | Q(memberships__role=Role.REVIEWER))


def teams_by_role(user: User) -> dict[str, list[str]]:
    """The names of the teams in which the person has each role."""
    held = user.memberships.all()
    return {role: sorted(m.owner.name for m in held if m.role == role) for role in Role.values}


def ids_with_second_step() -> set[int]:
    return set(Authenticator.objects.values_list("user", flat=True))


def teams() -> QuerySet[Owner]:
    """By name, each with how many skills it owns."""
    return Owner.objects.annotate(skill_count=Count("skills")).order_by("name")


def command_line() -> User:
    """The actor behind commands: an admin, since it can reach the database, who cannot sign in."""
    return User.objects.get(username=COMMAND_LINE)


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones())
