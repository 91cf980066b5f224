"""The jobs that index a version: keywords first, then vectors behind them."""

from django.db import connection
from django.db.models import QuerySet

from apps.documents.blocks import Standing
from apps.documents.models import Chunk, Version
from apps.documents.reading import report
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.jobs.running import Run
from apps.language import rules
from apps.language.inference.catalogue import ModelRole
from apps.language.inference.client import Priority, inference
from apps.language.terms import own_article_term
from apps.search import postings, wording
from apps.search.models import Entry, Segment

_TERMS_BATCH = 500
_VECTOR_BATCH = 64
_SEARCHABLE_AT = 40


def index_version(run: Run) -> None:
    """Build the version's segment, replacing any that it had."""
    version = Version.objects.get(id=run.subject_id)
    chunks = list(version.chunks.exclude(standing=Standing.UNSEARCHED).order_by("position"))
    terms = [
        found
        for start in range(0, len(chunks), _TERMS_BATCH)
        for found in _terms(chunks[start : start + _TERMS_BATCH])
    ]
    with run.finishing():
        Segment.objects.filter(version=version).delete()
        segment = Segment.objects.create(
            version=version, entry_count=len(chunks), total_length=sum(map(len, terms))
        )
        entries = Entry.objects.bulk_create(
            (Entry(segment=segment, chunk=chunk) for chunk in chunks), batch_size=1000
        )
        postings.write(
            segment, {entry.id: found for entry, found in zip(entries, terms, strict=True)}
        )
        report(version, Version.Status.SEARCHABLE, _SEARCHABLE_AT)
        enqueue("search.embed", version.id, Lane.BACKGROUND, stream_id=run.job.stream_id)


def _terms(chunks: list[Chunk]) -> list[list[str]]:
    terms = inference(Priority.READING).terms([wording.keyword_text(chunk) for chunk in chunks])
    for chunk, found in zip(chunks, terms, strict=True):
        if article := rules.ARTICLE.match(chunk.heading_path[-1]):
            found.append(own_article_term(rules.article_label(article)))
    return terms


def embed_version(run: Run) -> None:
    """Fill in missing vectors in small batches, so that a new attempt goes on where the last stopped."""
    version = Version.objects.get(id=run.subject_id)
    models = inference(Priority.BACKGROUND)
    model = models.model_name(ModelRole.EMBEDDING)
    entries: QuerySet[Entry] = Entry.objects.filter(segment__version=version)
    missing = list(entries.exclude(vector_model=model).order_by("id").values_list("id", flat=True))
    for start in range(0, len(missing), _VECTOR_BATCH):
        batch = list(
            entries.filter(id__in=missing[start : start + _VECTOR_BATCH]).select_related("chunk")
        )
        vectors = models.embed([wording.model_text(entry.chunk) for entry in batch])
        with run.writing():
            _store_vectors(batch, vectors, model)
            report(
                version,
                Version.Status.SEARCHABLE,
                _SEARCHABLE_AT + (100 - _SEARCHABLE_AT) * start // len(missing),
            )
    with run.finishing():
        warnings = [warning for warning in version.warnings if warning["code"] != "keywords_only"]
        report(version, Version.Status.READY, 100, warnings=warnings)


def _store_vectors(entries: list[Entry], vectors: list[list[float]], model: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE search_entry SET vector = new.vector::halfvec, vector_model = %s "
            "FROM unnest(%s::bigint[], string_to_array(%s, ';')) AS new (id, vector) WHERE search_entry.id = new.id",
            [model, [entry.id for entry in entries], ";".join(map(str, vectors))],
        )


def give_up_vectors(run: Run) -> None:
    version = Version.objects.get(id=run.subject_id)
    report(
        version, Version.Status.READY, 100, warnings=[*version.warnings, {"code": "keywords_only"}]
    )
