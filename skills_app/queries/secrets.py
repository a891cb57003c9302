"""Stored secrets that wait to be withdrawn, and what is kept from people meanwhile."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from skills_app.models import Deployment, Release, ReleaseEntry, StoredSecret, User, Version
from skills_app.queries.access import can_report, is_admin

# How the addresses begin, of pages and routes alike, that can show what a skill holds.
_SHOW_SKILLS = ("skills", "catalogue", "overlaps", "changes", "runs", "studies", "releases")


class Exposure(NamedTuple):
    secret: StoredSecret
    # The numbers of those that hold it, or held it.
    releases: list[int]
    is_served: bool


def stored_secrets() -> QuerySet[StoredSecret]:
    """Those that wait come first."""
    order = F("withdrawn").desc(nulls_first=True)
    return StoredSecret.objects.select_related("skill").order_by(order, "id")


def waiting_secrets() -> QuerySet[StoredSecret]:
    return StoredSecret.objects.filter(withdrawn=None)


def secrets_waiting_for(user: User) -> int:
    return waiting_secrets().count() if is_admin(user) else 0


def exposures(secrets: Iterable[StoredSecret]) -> list[Exposure]:
    secrets, numbers = list(secrets), defaultdict(list)
    entries = ReleaseEntry.objects.filter(version__secrets__in=secrets).order_by("release")
    withdrawn = {each.pk: each.withdrawn for each in secrets}
    for secret, release, made in entries.values_list("version__secrets", "release", "created"):
        # A later release has the same version, without the secret.
        if made <= (withdrawn.get(secret) or made):
            numbers[secret].append(release)
    served = set(Deployment.objects.values_list("release", "canary").first() or ())
    return [Exposure(s, numbers[s.pk], not served.isdisjoint(numbers[s.pk])) for s in secrets]


def require_may_download(user: object, row: Release | Version) -> None:
    """An assistant's key is no person, and goes on getting its release."""
    if _has_no_role(user):
        path = "versions" if isinstance(row, Version) else "versions__entries__release"
        _refuse_if(waiting_secrets().filter(**{path: row}))


def require_may_open(user: object, path: str, *, shows_files: bool) -> None:
    """Text turns up in lists, differences and results, so all of those are closed together."""
    if path.partition("/")[0] in _SHOW_SKILLS and _has_no_role(user):
        _refuse_if(waiting_secrets() if shows_files else waiting_secrets().filter(is_file=False))


def _has_no_role(user: object) -> bool:
    return isinstance(user, User) and not can_report(user)


def _refuse_if(secrets: QuerySet[StoredSecret]) -> None:
    if secrets.exists():
        raise PermissionDenied(
            _(
                "A skill holds a key or a password. Until an admin has withdrawn it, this is only "
                "for people with a role."
            )
        )
