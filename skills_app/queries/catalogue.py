"""What is live, and what earlier releases held."""

from functools import lru_cache

from django.db.models import QuerySet

from skills_app.analysis.assistants import Assistant, Edition, Roster
from skills_app.core import skill as core
from skills_app.core.catalogue import Catalogue, Way
from skills_app.models import (
    Deployment,
    PermissionLevel,
    Release,
    ReleaseFile,
    Skill,
    Snapshot,
    Version,
    WayAnswer,
)


def releases() -> QuerySet[Release]:
    return Release.objects.all()


def live_release() -> Release | None:
    return releases().filter(number=Deployment.objects.values("release")[:1]).first()


@lru_cache(maxsize=24)
def snapshot(key: str) -> Catalogue:
    """Safe to keep in memory, because the key is a digest of the content."""
    return Snapshot.objects.get(key=key).catalogue


def edition_of(release: Release | None) -> Edition:
    """Before the first release there are no skills, and `main` has the way last stated."""
    if release is None:
        return Edition(assistants=(Assistant(way=_first_way()),))
    return _edition(release.snapshot_id, release.roster.model_dump_json())


def _first_way() -> Way:
    stated = WayAnswer.objects.exclude(first_way="").order_by("id").last()
    return "route" if stated and stated.first_way == "route" else "tools"


@lru_cache(maxsize=8)
def _edition(key: str, roster: str) -> Edition:
    assistants = Roster.model_validate_json(roster).assistants
    return Edition(skills=snapshot(key).skills, assistants=assistants)


def live_edition() -> Edition:
    return edition_of(live_release())


def catalogue_of(release: Release | None, assistant: str) -> Catalogue:
    return edition_of(release).catalogue_for(assistant)


def live_catalogue(assistant: str) -> Catalogue:
    return catalogue_of(live_release(), assistant)


def file_of(release: Release, assistant: str) -> ReleaseFile | None:
    """None if the release has no such assistant. The bytes are read only if they are asked for."""
    return release.files.defer("yaml").filter(assistant=assistant).first()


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
