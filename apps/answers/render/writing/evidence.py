"""Find the passages that a draft may use, and lay them out for a prompt."""

import datetime
from dataclasses import dataclass
from typing import Any

from apps.answers.render.outcomes import read_for
from apps.answers.resolve.turns import Resolution
from apps.checks.library import passage_of
from apps.documents.authority import Authority
from apps.documents.models import Chunk
from apps.grounding.claims import CITATION_MARK
from apps.grounding.passages import Passage
from apps.language.llm.prompts import Trusted, fenced
from apps.language.text import one_line
from apps.search.copies import Corrections
from apps.tenants.actors import Actor

# Enough for a rule, its 부칙 and a notice on it. Each further one mostly adds ways to go wrong.
_MOST_PASSAGES = 8
# An answer from a passage that only the model chose is below every floor, and so is reviewed.
_UNFOUND_STRENGTH = 0.6


@dataclass(frozen=True)
class Source:
    chunk: Chunk
    passage: Passage
    strength: float

    @property
    def date(self) -> datetime.date | None:
        return self.chunk.version.effective_on or self.chunk.version.document.issued_on

    def as_json(self) -> dict[str, Any]:
        chunk, document = self.chunk, self.chunk.version.document
        return {
            "number": self.passage.number,
            "chunk_id": str(chunk.id),
            "source": chunk.source,
            "kind": str(Authority(chunk.authority or Authority.OTHER).label),
            "date": self.date and self.date.isoformat(),
            "academic_year": document.academic_year,
            "expired": document.has_expired,
            "page": chunk.page,
            "category": chunk.category,
            "caption": chunk.caption,
            "human_feedback": self.passage.human_feedback,
            "entity": self.passage.entity,
            "text": chunk.text,
        }


@dataclass(frozen=True)
class Findings:
    resolution: Resolution
    """What would be said without a model."""
    sources: list[Source]
    must_stay_local: bool
    """The best evidence is in a collection that is kept away from the model."""

    @property
    def passages(self) -> list[Passage]:
        return [source.passage for source in self.sources]

    def source(self, number: int) -> Source:
        return self.sources[number - 1]

    def context(self) -> Trusted:
        return fenced("\n\n".join(map(_described, self.sources)))


def find(reader: Actor, resolution: Resolution, restated: Resolution | None = None) -> Findings:
    parts = [*resolution.parts, *(restated.parts if restated else [])]
    strengths = {
        fact.chunk.id: part.finding.strength
        for part in reversed(parts)
        for fact in part.finding.facts
    }
    near = [chunk.id for one in (resolution, restated) if one for chunk in read_for(one)]
    order = list(
        dict.fromkeys([*(f.chunk.id for part in parts for f in part.finding.facts), *near])
    )
    loaded = Chunk.objects.select_related("version__document__collection").in_bulk(order)
    chunks = [loaded[chunk_id] for chunk_id in order if chunk_id in loaded]
    allowed = _with_corrections(reader, list(filter(_may_be_sent, chunks)))
    relevant = strengths.keys() | {chunk.id for part in parts for chunk in part.finding.relevant}
    sources = [
        Source(
            chunk,
            passage_of(chunk, number, relevant=chunk.id in relevant or number == 1),
            strengths.get(chunk.id, _UNFOUND_STRENGTH),
        )
        for number, chunk in enumerate(allowed[:_MOST_PASSAGES], 1)
    ]
    withheld = {chunk.id for chunk in chunks if not _may_be_sent(chunk)}
    own = (fact for part in resolution.parts for fact in part.finding.facts)
    return Findings(resolution, sources, any(fact.chunk.id in withheld for fact in own))


def _may_be_sent(chunk: Chunk) -> bool:
    return chunk.version.document.collection.allows_writing_model


def _with_corrections(reader: Actor, chunks: list[Chunk]) -> list[Chunk]:
    """A copy of a corrected rule comes after its correction, or not at all."""
    corrections, kept = Corrections(reader), []
    for chunk in chunks:
        found = corrections.of_copies_in(chunk)
        if all(one.is_readable and _may_be_sent(one.chunk) for one in found):
            kept += [*(one.chunk for one in found), chunk]
    return list(dict.fromkeys(kept))


def _described(source: Source) -> str:
    """A value's later lines are indented, so a document cannot pose as a field or a new passage."""
    fields = source.as_json()
    lines = [f"[{fields.pop('number')}] source: {one_line(fields.pop('source'))}"]
    del fields["chunk_id"]
    for name, value in fields.items():
        if value:
            plain = CITATION_MARK.sub(r" (\1)", str(value)).replace("\n", "\n    ")
            lines.append(f"{name.replace('_', ' ')}: {plain}")
    return "\n".join(lines)
