"""Embedding models that run in this process, through fastembed."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from skills_app.core.catalogue import DEFAULT_EMBEDDER
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.text import has_chinese

if TYPE_CHECKING:
    from fastembed import TextEmbedding

FOLDER = "folder:"
_MODEL_FILES = ("onnx/model.onnx", "model.onnx", "model_optimized.onnx")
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


def model_identity(name: str) -> str:
    """What tells this model from others in a cache.

    A folder's files can be replaced under the same name.
    """
    if not name.startswith(FOLDER):
        return name
    file = _folder(name) / _model_file(name)
    return f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}"


@cache
def is_english_only(name: str) -> bool:
    """Whether the model reads only English.

    Answered without loading the model, which may then never be needed.
    """
    if name == DEFAULT_EMBEDDER:
        return True
    if name.startswith(FOLDER):
        # English vocabularies hold a few hundred Chinese characters. Byte-level ones show none.
        tokenizer = (_folder(name) / "tokenizer.json").read_text("utf-8", "replace")
        return "ByteLevel" not in tokenizer and sum(map(has_chinese, set(tokenizer))) < 1000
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
        folder = _folder(name)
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
    """fastembed's entry for the model. It has none for the default or a folder until told."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    with _loading:
        for listing in TextEmbedding.list_supported_models():
            if listing["model"].lower() == name.lower():
                return listing
        if name != DEFAULT_EMBEDDER and not name.startswith(FOLDER):
            raise ProviderError(Finding.of("embedder_unknown", name=name, default=DEFAULT_EMBEDDER))
        TextEmbedding.add_custom_model(
            name,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=name),
            # Only ever reported, never used to shape a vector.
            dim=384,
            # Not the quantised file, whose vectors depend on the rest of the batch.
            model_file=_model_file(name) if name.startswith(FOLDER) else "onnx/model.onnx",
        )
        return _listing(name)


def _folder(name: str) -> Path:
    return Path(name.removeprefix(FOLDER)).expanduser().resolve()


def _model_file(name: str) -> str:
    folder = _folder(name)
    for file in _MODEL_FILES:
        if (folder / file).is_file() and (folder / "tokenizer.json").is_file():
            return file
    raise ProviderError(Finding.of("embedder_folder_empty", path=str(folder)))
