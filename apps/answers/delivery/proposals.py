"""An answer's text with all that it rests on, kept apart from the answer that its asker reads."""

import dataclasses
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from apps.answers.models import Answer, Citation
from apps.grounding.claims import CITATION_MARK

_OF_A_CITATION = (
    "number",
    "source",
    "page",
    "layer",
    "start",
    "end",
    "quote",
    "layer_text",
    "columns",
)


@dataclass(frozen=True)
class Proposal:
    """Every field is as JSON stores it."""

    status: str
    text: str
    citations: list[dict[str, Any]] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)
    scores: dict[str, Any] = field(default_factory=dict)
    confidence_parts: dict[str, float] = field(default_factory=dict)
    mode: str = Answer.Mode.QUOTED

    @classmethod
    def of(cls, answer: Answer) -> "Proposal":
        """What the asker was given, or what is being kept from them."""
        if answer.held:
            return cls(**answer.held)
        return cls(
            answer.status,
            answer.body,
            stored_citations(answer.citations.all()),
            answer.claims,
            answer.scores,
            answer.confidence_parts,
            answer.mode,
        )

    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @property
    def plain_text(self) -> str:
        return CITATION_MARK.sub("", self.text)

    @property
    def chunk_ids(self) -> set[str]:
        return {citation["chunk_id"] for citation in self.citations if citation["chunk_id"]}

    @property
    def is_supported(self) -> bool:
        return all(claim["verdict"] == "supported" for claim in self.claims)


def stored_citations(citations: Iterable[Citation]) -> list[dict[str, Any]]:
    return [
        {name: getattr(citation, name) for name in _OF_A_CITATION}
        | {
            "chunk_id": citation.chunk_id and str(citation.chunk_id),
            "document_id": str(citation.document_id),
        }
        for citation in citations
    ]


def citation_for(answer: Answer, stored: Mapping[str, Any]) -> Citation:
    ids = {name: stored[name] and uuid.UUID(stored[name]) for name in ("chunk_id", "document_id")}
    return Citation(answer=answer, **{**stored, **ids})
