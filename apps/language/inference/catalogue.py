"""Which local models are in use, and where their prepared copies live."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

# Raise this when export.py writes something different or a revision changes, so that old copies are not reused.
_EXPORT_FORMAT = 3


class ModelRole(StrEnum):
    EMBEDDING = "embedding"
    RERANKING = "reranking"
    ENTAILMENT = "entailment"


_DEFAULTS = {
    ModelRole.EMBEDDING: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ModelRole.RERANKING: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    ModelRole.ENTAILMENT: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
}

# The weights that our thresholds were calibrated on. Their makers can replace those on `main`.
_REVISIONS = {
    _DEFAULTS[ModelRole.EMBEDDING]: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    _DEFAULTS[ModelRole.RERANKING]: "1427fd652930e4ba29e8149678df786c240d8825",
    _DEFAULTS[ModelRole.ENTAILMENT]: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}


@dataclass(frozen=True)
class LocalModel:
    role: ModelRole
    source: str
    """A hub name or a folder."""
    cache: Path

    @classmethod
    def chosen(cls, role: ModelRole, environment: Mapping[str, str]) -> "LocalModel":
        source = environment.get(f"GYOJEONG_{role.upper()}_MODEL") or _DEFAULTS[role]
        return cls(role, source, Path(environment["GYOJEONG_MODEL_CACHE"]))

    @property
    def revision(self) -> str:
        return _REVISIONS.get(self.source, "main")

    @property
    def folder(self) -> Path:
        digest = hashlib.sha256(f"{self.role} {self.source} {_EXPORT_FORMAT}".encode()).hexdigest()
        name = re.sub(r"[^\w.-]", "-", Path(self.source).name)
        return self.cache / "prepared" / f"{name}-{digest[:10]}"
