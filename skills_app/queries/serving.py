"""What one assistant is given when it asks: a release, a trial's, or the change on staging."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from skills_app.core.catalogue import Catalogue
from skills_app.core.finding import Finding
from skills_app.formats.skills.export import export
from skills_app.models import Change, Release, ReleaseFile
from skills_app.queries.catalogue import file_of, live_release, snapshot
from skills_app.queries.deployments import release_for
from skills_app.queries.proposal import Proposal


class Rendition(NamedTuple):
    """One format of what is served. The content is read only if the asker does not have it."""

    etag: str
    content_type: str
    content: Callable[[], bytes]
    notes: list[Finding]


class Released(NamedTuple):
    file: ReleaseFile

    @property
    def number(self) -> int:
        return self.file.release_id

    @property
    def catalogue(self) -> Catalogue:
        return snapshot(self.file.snapshot_id)

    def rendition(self, format: str) -> Rendition:
        if format == "yaml":
            return Rendition(self.file.etag, "application/yaml", lambda: bytes(self.file.yaml), [])
        return _of_snapshot(self.file.snapshot_id, format, self.number)


class Staged(NamedTuple):
    change: Change
    # Of the release that the change is laid over, since a library takes no file without one.
    number: int
    catalogue: Catalogue

    def rendition(self, format: str) -> Rendition:
        return _of_draft(self.catalogue.model_dump_json(), format, self.number)


Served = Released | Staged


def released(release: Release | None, assistant: str) -> Released | None:
    """None if there is no release, or it has no such assistant."""
    file = file_of(release, assistant) if release else None
    return Released(file) if file else None


def served_to(assistant: str, conversation_id: str) -> Released | None:
    """A trial that would remove the assistant leaves all its conversations on live."""
    return released(release_for(conversation_id), assistant) or released(live_release(), assistant)


def staged_for(change: Change, assistant: str) -> Staged | None:
    proposal = Proposal(change)
    catalogue = proposal.published.catalogues.get(assistant)
    number = proposal.release.number if proposal.release else 1
    return Staged(change, number, catalogue) if catalogue else None


# Assistants ask every few seconds, and writing a large catalogue out takes longer than that.
@lru_cache(maxsize=16)
def _of_snapshot(key: str, format: str, number: int) -> Rendition:
    return _written(snapshot(key), format, number)


@lru_cache(maxsize=4)
def _of_draft(catalogue: str, format: str, number: int) -> Rendition:
    return _written(Catalogue.model_validate_json(catalogue), format, number)


def _written(catalogue: Catalogue, format: str, number: int) -> Rendition:
    exported = export(catalogue, format, number)
    content = exported.as_one_file()
    etag = hashlib.sha256(content).hexdigest()
    return Rendition(etag, exported.content_type, lambda: content, exported.notes)
