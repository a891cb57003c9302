"""What is live, and what earlier releases held."""

from functools import lru_cache

from django.db.models import QuerySet

from skills_app.core import skill as core
from skills_app.core.catalogue import Catalogue
from skills_app.models import Deployment, PermissionLevel, Release, Skill, Snapshot, Version


def releases() -> QuerySet[Release]:
    return Release.objects.defer("yaml")


def live_release() -> Release | None:
    return releases().filter(number=Deployment.objects.values("release")[:1]).first()


@lru_cache(maxsize=8)
def snapshot(key: str) -> Catalogue:
    """Safe to keep in memory, because the key is a digest of the content."""
    return Snapshot.objects.get(key=key).catalogue


def catalogue_of(release: Release | None) -> Catalogue:
    return snapshot(release.snapshot_id) if release else Catalogue()


def live_catalogue() -> Catalogue:
    return catalogue_of(live_release())


def version_ids(release: Release | None) -> dict[int, int]:
    """The id of each skill's version in a release, by the skill's id."""
    return dict(release.entries.values_list("skill", "version")) if release else {}


def live_version(skill: Skill) -> Version | None:
    return skill.versions.filter(entries__release=Deployment.objects.values("release")[:1]).first()


def level_rows() -> QuerySet[PermissionLevel]:
    return PermissionLevel.objects.all()


def levels() -> dict[str, core.Permission]:
    return {level.key: level.permission for level in level_rows()}


def skills_by_name() -> dict[str, Skill]:
    return {skill.name: skill for skill in Skill.objects.select_related("owner")}


def release_headings() -> QuerySet[Release]:
    """Every release with its author, for a list."""
    return releases().select_related("author")


def numbers_besides(release: Release) -> list[int]:
    return list(releases().exclude(pk=release.pk).values_list("number", flat=True))


def rollbacks() -> QuerySet[Deployment]:
    """Newest first."""
    return Deployment.objects.filter(is_rollback=True).select_related("actor")
