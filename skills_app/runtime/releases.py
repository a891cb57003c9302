"""A release as a runtime holds it, and which one a conversation gets."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from skills_app.core.canary import is_in_canary
from skills_app.core.catalogue import Catalogue


class ReleaseError(Exception):
    """There is no release to start with: none could be loaded, and no copy was kept."""


@dataclass(frozen=True, eq=False)
class Release:
    # None for a file that was never published.
    number: int | None
    catalogue: Catalogue
    content: bytes
    etag: str

    @cached_property
    def routed(self) -> "Release":
        """For an agent that asks to be routed, whichever way its assistant is tested."""
        return replace(self, catalogue=self.catalogue.replace(way="route"))


class Serving(NamedTuple):
    live: Release
    canary: Release | None = None
    share: int = 0

    def release_for(self, conversation_id: str) -> Release:
        canary = self.canary
        if canary and canary.number and is_in_canary(conversation_id, canary.number, self.share):
            return canary
        return self.live
