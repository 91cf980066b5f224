"""Hybrid search: BM25 and vectors, fused by weight, then blended with a reranker."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.db import connection

from apps.documents.access import versions_in_force
from apps.documents.models import Chunk
from apps.language.asking import asks_penalty
from apps.language.inference.catalogue import ModelRole
from apps.language.inference.client import inference
from apps.language.terms import squeezed
from apps.search import postings, wording
from apps.search.expansion import expand
from apps.search.ideas import Idea, ideas_of
from apps.search.models import Entry, Segment
from apps.search.priors import prior
from apps.search.query import Filters, Query, understand
from apps.search.reading import Reading, rerank, skim
from apps.search.references import attachment_of, penalties_for
from apps.search.rewording import Rewriter
from apps.tenants.actors import Actor

MOST_HITS = 50
_KEYWORD_CANDIDATES = 200
_VECTOR_CANDIDATES = 30
_SKIMMED = 30
_CONTEXT = 10
_FOLLOWED = 3
# The best keyword score counts 1. The embedder is much weaker than BM25 on Korean, so it has its
# full weight only while that score is below `_STRONG_MATCH`: when the asker's words are not the text's.
_COSINE_WEIGHT = 0.9
_STRONG_MATCH = 20.0


@dataclass(frozen=True)
class Hit:
    chunk: Chunk
    score: float
    relevance: float | None = None
    """The reranker's logit, for the hits that it read."""


@dataclass(frozen=True)
class Results:
    query: Query
    hits: list[Hit]
    ideas: list[Idea] = field(default_factory=list)
    rewriter: Rewriter | None = None
    readings: list[Reading] = field(default_factory=list)
    """The statements of the leading candidates, the best first."""

    def question(self, beside: str = "") -> str:
        """The query in the words of this passage, or else in the library's own."""
        return self.rewriter.beside(beside) if self.rewriter else self.query.text


def search(actor: Actor, text: str, limit: int = 10, filters: Filters | None = None) -> Results:
    results = candidates(actor, understand(text), max(limit, _SKIMMED), filters or Filters())
    leading = _with_references(results.hits[:_SKIMMED], results.query)
    skimmed = skim(results.query.text, results.question(), results.ideas, leading)
    readings = rerank(results.question, skimmed)
    return replace(results, hits=_rescored(results.hits, readings)[:limit], readings=readings)


def candidates(actor: Actor, query: Query, limit: int, filters: Filters) -> Results:
    query, segments = replace(query, as_of=filters.as_of), _segments(actor, filters)
    if not segments:
        return Results(query, [])
    expansion = expand(query, segments)
    keywords = postings.score(segments, expansion.weights, _KEYWORD_CANDIDATES)
    cosines = _cosines(segments, query.text, list(keywords.by_entry))
    best = max(keywords.by_entry.values(), default=1.0)
    weight = _COSINE_WEIGHT * min(_STRONG_MATCH / best, 1)
    # A chunk whose vector is still to come is taken for an average candidate, not a bad one.
    usual = sum(cosines.values()) / len(cosines) if cosines else 0.0
    fused = {
        entry: keywords.by_entry.get(entry, 0.0) / best + weight * cosines.get(entry, usual)
        for entry in sorted(keywords.by_entry.keys() | cosines.keys())
    }
    leading = sorted(fused, key=lambda entry: -fused[entry])[: 2 * limit]
    entries = (
        Entry.objects.filter(id__in=leading)
        .select_related("chunk__version__document")
        .defer("vector")
        .order_by("id")
    )
    hits = [Hit(entry.chunk, fused[entry.id] + prior(entry.chunk, query)) for entry in entries]
    ideas = ideas_of(query, expansion, keywords.rarity)
    hits = _best_first(hits)
    context = " ".join(wording.model_text(hit.chunk) for hit in hits[:_CONTEXT])
    return Results(query, hits[:limit], ideas, Rewriter(query, expansion, squeezed(context)))


def _segments(actor: Actor, filters: Filters) -> list[Segment]:
    versions = versions_in_force(actor, filters.as_of)
    if filters.collections is not None:
        versions = versions.filter(document__collection__in=filters.collections)
    if filters.documents is not None:
        versions = versions.filter(document__in=filters.documents)
    if filters.metadata:
        versions = versions.filter(document__metadata__contains=dict(filters.metadata))
    return list(Segment.objects.filter(version__in=versions))


def _cosines(segments: Sequence[Segment], question: str, also: list[int]) -> dict[int, float]:
    """An exact scan for the nearest vectors, and the cosine of each keyword candidate too."""
    models = inference()
    with connection.cursor() as cursor:
        cursor.execute(
            "(SELECT id, vector <#> %(vector)s::halfvec FROM search_entry"
            " WHERE segment_id = ANY(%(segments)s::bigint[]) AND vector_model = %(model)s ORDER BY 2, 1 LIMIT %(limit)s) "
            "UNION ALL SELECT id, vector <#> %(vector)s::halfvec FROM search_entry"
            " WHERE id = ANY(%(also)s::bigint[]) AND vector_model = %(model)s",
            {
                "vector": str(models.embed_query(question)),
                "segments": [segment.id for segment in segments],
                "model": models.model_name(ModelRole.EMBEDDING),
                "limit": _VECTOR_CANDIDATES,
                "also": also,
            },
        )
        return {entry: -distance for entry, distance in cursor.fetchall()}


def _with_references(hits: list[Hit], query: Query) -> dict[Chunk, float]:
    """The hits, and what the best of them leave to a 별표 or to a penalty clause."""
    scores = {hit.chunk: hit.score for hit in hits}
    followed = [(hit, attachment_of(hit.chunk, hit.chunk.text)) for hit in hits[:1]]
    if asks_penalty(query.text):
        followed += [(hit, penalties_for(hit.chunk)) for hit in hits[:_FOLLOWED]]
    for hit, chunks in followed:
        for chunk in chunks:
            scores[chunk] = max(scores.get(chunk, hit.score), hit.score)
    return scores


def _rescored(hits: list[Hit], readings: list[Reading]) -> list[Hit]:
    """A chunk is as good as its best statement. Those not read follow in their own order."""
    read: dict[Chunk, Hit] = {}
    for reading in readings:
        chunk = reading.statement.chunk
        read.setdefault(chunk, Hit(chunk, reading.score, reading.relevance))
    lowest = min((hit.score for hit in read.values()), default=math.inf)
    rest = [hit for hit in hits if hit.chunk not in read]
    drop = max(rest[0].score - lowest, 0.0) if rest else 0.0
    return [*read.values(), *(Hit(hit.chunk, hit.score - drop) for hit in rest)]


def _best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
