"""The embedder that a release's settings name. It is that one or an error, never another."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from skills_app.core.catalogue import NO_EMBEDDER, ON_A_SERVER, Catalogue
from skills_app.core.embedders import Prefixes, prefixes_for
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.routing.protocols import Embedder, Vectors
from skills_app.core.routing.similarity import indexed_texts, is_latin
from skills_app.core.text import storable
from skills_app.providers.local_models import is_english_only, load_model
from skills_app.providers.model_folders import FOLDER, ModelFolder
from skills_app.providers.server import ModelServer, open_client
from skills_app.providers.vector_cache import FILE_NAME, CachedEmbedder, Encoder

if TYPE_CHECKING:
    from openai import OpenAI

# 64 texts of the length that the shortlist reads stay under OpenAI's 300,000 tokens a request.
_BATCH = 64
# DashScope's limit, the lowest known.
_SMALL_BATCH = 10


def open_embedder(
    name: str,
    *,
    cache_folder: Path | None,
    server: ModelServer | None = None,
    store_only: Catalogue | None = None,
) -> Embedder | None:
    """No model is loaded or asked until a text is missing from the cache.

    For live traffic pass `store_only`: that catalogue's texts are cached, and no customer's are.
    """
    encoder: Encoder
    if name == NO_EMBEDDER:
        return None
    identity, prefixes = name, prefixes_for(name)
    if name.startswith(FOLDER):
        folder = ModelFolder.named(name)
        identity, prefixes = folder.identity, folder.prefixes
    if not name.startswith(ON_A_SERVER):
        encoder = _LocalEmbedder(name)
    elif server:
        encoder, identity = _ServerEmbedder(name, server), f"{name} {server.base_url}"
    else:
        raise ProviderError(Finding.of("embedder_needs_server", name=name))
    if cache_folder:
        own = {p + t for t in indexed_texts(store_only) for p in prefixes} if store_only else None
        encoder = CachedEmbedder(encoder, identity, cache_folder / FILE_NAME, own)
    return _Prefixed(encoder, prefixes)


def check_embedder(name: str, *, server: ModelServer | None = None) -> None:
    """Raises `ProviderError` unless the embedder works now, whatever is cached."""
    if embedder := open_embedder(name, cache_folder=None, server=server):
        embedder.embed(["Hello"])


@dataclass(frozen=True)
class _Prefixed:
    encoder: Encoder
    prefixes: Prefixes

    def reads(self, text: str) -> bool:
        return self.encoder.reads(text)

    def embed(self, texts: Sequence[str], descriptions: Container[str] = ()) -> Vectors:
        asks, describes = self.prefixes
        return self.encoder.embed([(describes if t in descriptions else asks) + t for t in texts])


@dataclass(frozen=True)
class _LocalEmbedder:
    name: str

    def reads(self, text: str) -> bool:
        return is_latin(text) or not is_english_only(self.name)

    def embed(self, texts: Sequence[str]) -> Vectors:
        # A batch is padded to its longest text, so like lengths go together. Larger batches are no
        # quicker on a CPU, and 16 long texts take 90 MiB more than 4.
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        rows = load_model(self.name).embed(map(_sendable, ordered), batch_size=4)
        found = dict(zip(ordered, rows, strict=True))
        return _unit_rows([found[text] for text in texts])


@dataclass
class _ServerEmbedder:
    name: str
    server: ModelServer
    batch: int = _BATCH

    @cached_property
    def _client(self) -> "OpenAI":
        return open_client(self.server)

    def reads(self, text: str) -> bool:
        return True

    def embed(self, texts: Sequence[str]) -> Vectors:
        import openai

        rows: list[Any] = []
        try:
            while batch := texts[len(rows) : len(rows) + self.batch]:
                try:
                    rows += self._ask(batch)
                except openai.APIStatusError as error:
                    if error.status_code not in (400, 413, 422) or len(batch) <= _SMALL_BATCH:
                        raise
                    self.batch = _SMALL_BATCH
            return _unit_rows(rows)
        except openai.OpenAIError as error:
            detail = self.server.quote(error)
            raise ProviderError(
                Finding.of("embedder_server_failed", name=self.name, detail=detail)
            ) from error
        # The client does not validate replies: an HTML page arrives as a string.
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise ProviderError(Finding.of("embedder_bad_reply", name=self.name)) from error

    def _ask(self, texts: Sequence[str]) -> list[Any]:
        reply = self._client.embeddings.create(
            model=self.name.removeprefix(ON_A_SERVER),
            input=[_sendable(text) for text in texts],
            encoding_format="float",
        )
        items = sorted(reply.data, key=lambda item: item.index or 0)
        return [item.embedding for _, item in zip(texts, items, strict=True)]


def _sendable(text: str) -> str:
    """Servers refuse an empty text."""
    return storable(text) or " "


def _unit_rows(rows: Sequence[Any]) -> Vectors:
    vectors = np.asarray_chkfinite(rows, dtype=np.float32)
    if not rows:
        return vectors
    lengths: Vectors = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors /= lengths.clip(min=1e-12)
    return vectors
