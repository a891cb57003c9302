"""An embedding model in a folder, and what its files say about how to use it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from skills_app.core.embedders import Prefixes, prefixes_for
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.text import has_chinese

FOLDER = "folder:"
_MODEL_FILES = ("onnx/model.onnx", "model.onnx", "model_optimized.onnx")
_POOLING_FILE = "1_Pooling/config.json"
# By sentence-transformers' names, old and new, with fastembed's.
_POOLINGS = {
    **{"mean_tokens": "MEAN", "mean_sqrt_len_tokens": "MEAN", "cls_token": "CLS"},
    **{"mean": "MEAN", "cls": "CLS", "lasttoken": "LAST_TOKEN"},
}


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(Path(name.removeprefix(FOLDER)).expanduser().resolve())

    @property
    def model_file(self) -> str:
        for file in _MODEL_FILES:
            if (self.path / file).is_file() and (self.path / "tokenizer.json").is_file():
                return file
        raise ProviderError(Finding.of("embedder_folder_empty", path=str(self.path)))

    @property
    def identity(self) -> str:
        """Differs when its files are replaced."""
        file = self.path / self.model_file
        return f"{file} {file.stat().st_size} {file.stat().st_mtime_ns} {self.pooling}"

    @property
    def pooling(self) -> str:
        """How the vectors of a text's tokens become one."""
        settings = self._read(_POOLING_FILE)
        modes = [
            value if key == "pooling_mode" else key.removeprefix("pooling_mode_")
            for key, value in settings.items()
            if key.startswith("pooling_mode") and value
        ]
        asked = " + ".join(map(str, modes)) or "mean"
        if asked not in _POOLINGS:
            path = str(self.path / _POOLING_FILE)
            raise ProviderError(Finding.of("embedder_pooling_unknown", path=path, pooling=asked))
        return _POOLINGS[asked]

    @property
    def prefixes(self) -> Prefixes:
        """Those that it lists, or else those of the model that it is named after."""
        match self._read("config_sentence_transformers.json").get("prompts"):
            case {"query": str(query), **others} if query:
                return Prefixes(query, str(others.get("document") or others.get("passage") or ""))
        # Hugging Face's cache has the model's name two levels above its files.
        named = self.path.parents[1] if self.path.parent.name == "snapshots" else self.path
        return prefixes_for(f"{named.name} {self._read('config.json').get('_name_or_path', '')}")

    @property
    def is_english_only(self) -> bool:
        # English vocabularies hold a few hundred Chinese characters. Byte-level ones show none.
        tokenizer = json.dumps(self._read("tokenizer.json"), ensure_ascii=False)
        return "ByteLevel" not in tokenizer and sum(map(has_chinese, set(tokenizer))) < 1000

    def _read(self, file: str) -> dict[str, Any]:
        """Empty if there is no such file."""
        path = self.path / file
        try:
            return dict(json.loads(path.read_bytes())) if path.is_file() else {}
        except (OSError, TypeError, ValueError) as error:
            finding = Finding.of("embedder_not_loaded", name=str(path), detail=str(error))
            raise ProviderError(finding) from error
