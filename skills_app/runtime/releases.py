"""A release as a runtime holds it, and which one a conversation gets."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from skills_app.core.canary import is_in_canary
from skills_app.core.catalogue import Catalogue
from skills_app.formats.files import Files
from skills_app.formats.skills.read import inspect_skills

_NUMBER = re.compile(rb"^release: *([1-9][0-9]{0,8})\s*$", re.MULTILINE)
_DIGEST = re.compile(rb'^digest: *"?(sha256:[0-9a-f]{64})', re.MULTILINE)


class ReleaseError(Exception):
    """There is no release to start with: none could be loaded, and no copy was kept."""


@dataclass(frozen=True, eq=False)
class Release:
    # None for a file of skills that the console did not publish.
    number: int | None
    catalogue: Catalogue
    content: bytes
    etag: str
    # Whether the catalogue is the one that the file's own digest names, if it names one.
    is_as_published: bool


class Serving(NamedTuple):
    live: Release
    canary: Release | None = None
    share: int = 0

    def release_for(self, conversation_id: str) -> Release:
        canary = self.canary
        if canary and canary.number and is_in_canary(conversation_id, canary.number, self.share):
            return canary
        return self.live


def read_release(content: bytes, name: str, etag: str = "") -> Release:
    found = inspect_skills(Files([name], {name: content}.get), name)
    number, digest = _NUMBER.search(content), _DIGEST.search(content)
    # A release has no skills once the last is retired, and that has to be followed too.
    faults = [p for p in found.refused if not (digest and p.finding.code == "no_skills")]
    if faults:
        raise ReleaseError(f"The skills cannot be read. {'; '.join(map(str, faults[:3]))}")
    catalogue = found.catalogue
    is_as_published = not digest or digest[1].decode() == catalogue.digest
    return Release(int(number[1]) if number else None, catalogue, content, etag, is_as_published)
