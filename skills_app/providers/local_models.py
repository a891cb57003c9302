"""Embedding models that run in this process, through fastembed."""

import os
import threading
from functools import cache
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from skills_app.core.catalogue import DEFAULT_EMBEDDER
from skills_app.core.embedders import ACCURATE_ENGLISH, MANY_LANGUAGES, QUICK_ENGLISH
from skills_app.core.finding import Finding, ProviderError
from skills_app.providers.model_folders import FOLDER, ModelFolder

if TYPE_CHECKING:
    from fastembed import TextEmbedding

# fastembed fetches these once it is told of them. Both are mean-pooled.
_UNLISTED = (QUICK_ENGLISH, ACCURATE_ENGLISH)
_loading = threading.RLock()


def load_model(name: str) -> "TextEmbedding":
    """The process's one copy of the model, downloaded if this user does not have it yet."""
    with _loading:
        try:
            return _load(name)
        except ProviderError:
            raise
        # ONNX Runtime and the tokenizer raise classes with no nearer base.
        except Exception as error:
            raise ProviderError(
                Finding.of("embedder_not_loaded", name=name, detail=str(error))
            ) from error


@cache
def is_english_only(name: str) -> bool:
    """Whether the model reads only English.

    Answered without loading the model, which may then never be needed.
    """
    if name in (*_UNLISTED, MANY_LANGUAGES):
        return name != MANY_LANGUAGES
    if name.startswith(FOLDER):
        return ModelFolder.named(name).is_english_only
    about = _listing(name)["description"].lower()
    return "english" in about and "chinese" not in about


@cache
def _load(name: str) -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import DenseModelDescription, ModelSource

    listing = _listing(name)
    downloads = (
        os.environ.get("FASTEMBED_CACHE_PATH") or user_cache_path("skill-console") / "models"
    )
    if name.startswith(FOLDER):
        folder = ModelFolder.named(name).path
    else:
        # Left to itself, fastembed sleeps between three tries before it admits to being offline.
        fields: dict[str, Any] = listing | {"sources": ModelSource(**listing["sources"])}
        model = DenseModelDescription(**fields)
        try:
            folder = TextEmbedding.download_model(model, str(downloads), retries=1)
        except ValueError as error:
            raise ProviderError(Finding.of("embedder_not_downloaded", name=name)) from error
    return TextEmbedding(
        listing["model"],
        cache_dir=str(downloads),
        specific_model_path=str(folder),
        enable_cpu_mem_arena=False,
    )


def _listing(name: str) -> dict[str, Any]:
    """fastembed's entry for the model. It has none for some, or for a folder, until told."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    with _loading:
        for listing in TextEmbedding.list_supported_models():
            if listing["model"].lower() == name.lower():
                return listing
        folder = ModelFolder.named(name) if name.startswith(FOLDER) else None
        if name not in _UNLISTED and not folder:
            raise ProviderError(Finding.of("embedder_unknown", name=name, default=DEFAULT_EMBEDDER))
        TextEmbedding.add_custom_model(
            name,
            pooling=PoolingType(folder.pooling if folder else "MEAN"),
            normalization=True,
            sources=ModelSource(hf=name),
            # Only ever reported, never used to shape a vector.
            dim=384,
            # Not the quantised file, whose vectors depend on the rest of the batch.
            model_file=folder.model_file if folder else "onnx/model.onnx",
        )
        return _listing(name)
