"""Vectors kept on disk, so that a text is embedded once."""

import hashlib
import sqlite3
from collections.abc import Container, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from skills_app.core.finding import Finding, ProviderError
from skills_app.core.routing.protocols import Vectors

FILE_NAME = "vectors.sqlite3"
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
# Saved this many at a time, so that an interrupted run keeps what it has paid for.
_STEP = 512


class Encoder(Protocol):
    """A model that is given each text exactly as it is to read it."""

    def reads(self, text: str) -> bool: ...

    def embed(self, texts: Sequence[str]) -> Vectors: ...


@dataclass(frozen=True)
class CachedEmbedder:
    embedder: Encoder
    # Differs whenever the vectors could.
    identity: str
    path: Path
    # None: any text may be stored.
    storable: Container[str] | None = None
    # Across calls, since the skills' vectors may be saved ones and the messages' new.
    _widths: set[int] = field(default_factory=set, init=False)

    def reads(self, text: str) -> bool:
        return self.embedder.reads(text)

    def embed(self, texts: Sequence[str]) -> Vectors:
        keys = {t: self._key(t) for t in texts if self.storable is None or t in self.storable}
        found = self._load(keys) if keys else {}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        for start in range(0, len(new), _STEP):
            batch = new[start : start + _STEP]
            found.update(zip(batch, self.embedder.embed(batch), strict=True))
            if rows := [(keys[text], found[text].tobytes()) for text in batch if text in keys]:
                with _opened(self.path) as database:
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        self._widths.update(map(len, found.values()))
        if len(self._widths) > 1:
            raise ProviderError(Finding.of("embedder_changed", path=str(self.path)))
        return np.array([found[text] for text in texts], dtype=np.float32)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(ascii((self.identity, text)).encode()).digest()

    def _load(self, keys: dict[str, bytes]) -> dict[str, Vectors]:
        with _opened(self.path) as database:
            return {
                text: np.frombuffer(vector, dtype=np.float32)
                for text, key in keys.items()
                for (vector,) in database.execute("SELECT vector FROM vectors WHERE key = ?", [key])
            }


def forget_vectors(folder: Path) -> None:
    """Empties the cache in this folder, and leaves nothing of it in the file."""
    if (path := folder / FILE_NAME).exists():
        with _opened(path) as database:
            database.executescript("DELETE FROM vectors; VACUUM")


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection for each use, so that threads and forked workers share nothing."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute(_SCHEMA)
            yield database
    except (OSError, sqlite3.Error) as error:
        raise ProviderError(
            Finding.of("embedder_cache_unusable", path=str(path), detail=str(error))
        ) from error
