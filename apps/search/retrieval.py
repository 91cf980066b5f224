"""Hybrid search: BM25 and vectors, fused by weight, then blended with a reranker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import connection

from apps.documents.access import versions_in_force
from apps.documents.blocks import Standing
from apps.documents.models import Chunk
from apps.language.inference.catalogue import ModelRole
from apps.language.inference.client import inference
from apps.search import postings, wording
from apps.search.models import Entry, Segment
from apps.search.query import Filters, Query, understand
from apps.tenants.actors import Actor

MOST_HITS = 50
_KEYWORD_CANDIDATES = 200
_VECTOR_CANDIDATES = 30
_RERANKED = 20
# The best keyword score counts 1. The embedder is much weaker than BM25 on Korean, so rank
# fusion with equal weights does harm; the reranker alone is also worse than this blend.
_COSINE_WEIGHT = 0.6
_RERANKER_WEIGHT = 0.08
_SPENT_PENALTY = 0.35
_NAMED_ARTICLE_BONUS = 1.0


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
    rarity: dict[str, float]


def search(actor: Actor, text: str, limit: int = 10, filters: Filters | None = None) -> Results:
    query = understand(text)
    results = candidates(actor, query, max(limit, _RERANKED), filters or Filters())
    return replace(results, hits=_reranked(query, results.hits)[:limit])


def candidates(actor: Actor, query: Query, limit: int, filters: Filters) -> Results:
    segments = _segments(actor, filters)
    if not segments:
        return Results(query, [], {})
    keywords = postings.score(segments, query.weights, _KEYWORD_CANDIDATES)
    cosines = _cosines(segments, query, list(keywords.by_entry))
    best = max(keywords.by_entry.values(), default=1.0)
    # A chunk whose vector is still to come is taken for an average candidate, not a bad one.
    usual = sum(cosines.values()) / len(cosines) if cosines else 0.0
    fused = {
        entry: keywords.by_entry.get(entry, 0.0) / best + _COSINE_WEIGHT * cosines.get(entry, usual)
        for entry in sorted(keywords.by_entry.keys() | cosines.keys())
    }
    leading = sorted(fused, key=lambda entry: -fused[entry])[: 2 * limit]
    entries = (
        Entry.objects.filter(id__in=leading)
        .select_related("chunk__version")
        .defer("vector")
        .order_by("id")
    )
    hits = [Hit(entry.chunk, fused[entry.id] + _prior(entry.chunk, query)) for entry in entries]
    return Results(query, _best_first(hits)[:limit], keywords.rarity)


def _segments(actor: Actor, filters: Filters) -> list[Segment]:
    versions = versions_in_force(actor)
    if filters.collections is not None:
        versions = versions.filter(document__collection__in=filters.collections)
    if filters.documents is not None:
        versions = versions.filter(document__in=filters.documents)
    if filters.metadata:
        versions = versions.filter(document__metadata__contains=dict(filters.metadata))
    return list(Segment.objects.filter(version__in=versions))


def _cosines(segments: Sequence[Segment], query: Query, also: list[int]) -> dict[int, float]:
    """An exact scan for the nearest vectors, and the cosine of each keyword candidate too."""
    models = inference()
    with connection.cursor() as cursor:
        cursor.execute(
            "(SELECT id, vector <#> %(vector)s::halfvec FROM search_entry"
            " WHERE segment_id = ANY(%(segments)s::bigint[]) AND vector_model = %(model)s ORDER BY 2, 1 LIMIT %(limit)s) "
            "UNION ALL SELECT id, vector <#> %(vector)s::halfvec FROM search_entry"
            " WHERE id = ANY(%(also)s::bigint[]) AND vector_model = %(model)s",
            {
                "vector": str(models.embed_query(query.text)),
                "segments": [segment.id for segment in segments],
                "model": models.model_name(ModelRole.EMBEDDING),
                "limit": _VECTOR_CANDIDATES,
                "also": also,
            },
        )
        return {entry: -distance for entry, distance in cursor.fetchall()}


def is_named(chunk: Chunk, query: Query) -> bool:
    """Whether the query names this chunk's article."""
    return chunk.heading_path[-1].partition("(")[0] in query.articles


def _prior(chunk: Chunk, query: Query) -> float:
    return _NAMED_ARTICLE_BONUS * is_named(chunk, query) - _SPENT_PENALTY * (
        chunk.standing == Standing.SPENT
    )


def _reranked(query: Query, hits: list[Hit]) -> list[Hit]:
    read, rest = hits[:_RERANKED], hits[_RERANKED:]
    logits = inference().rerank(query.text, [wording.model_text(hit.chunk) for hit in read])
    lowest = min(logits, default=0.0)
    blended = [
        Hit(hit.chunk, hit.score + _RERANKER_WEIGHT * (logit - lowest), logit)
        for hit, logit in zip(read, logits, strict=True)
    ]
    return _best_first(blended) + rest


def _best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
