"""The jobs that index a version: keywords first, then vectors behind them."""

from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from apps.documents.content.blocks import EntityAuthor, Standing
from apps.documents.editions import succession
from apps.documents.enrichment import descriptions
from apps.documents.models import Chunk, Version
from apps.documents.pipeline import report
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.jobs.running import Run
from apps.language import rules
from apps.language.inference.catalogue import ModelRole
from apps.language.inference.client import Inference, Priority, inference
from apps.language.terms import own_article_term
from apps.search import indexed_text, postings
from apps.search.amendments import linking
from apps.search.facts import day_terms
from apps.search.glossary.mining import mine
from apps.search.models import Entry, Segment
from apps.tenants import knowledge

_TERMS_BATCH = 500
_VECTOR_BATCH = 64
_SEARCHABLE_AT = 40
# The chunks on each side that give one its titles and its month.
_NEIGHBOURS = 15


def index_version(run: Run) -> None:
    """Build the version's segment, replacing any that it had."""
    version = Version.objects.get(id=run.subject_id)
    chunks = list(
        version.chunks.filter(
            ~Q(standing=Standing.UNSEARCHED)
            | ~Q(human_feedback="")
            | Q(entity_author=EntityAuthor.REVIEWER)
        ).order_by("position")
    )
    terms, dated = _terms_in_batches(chunks), day_terms(version, chunks)
    terms = [[*found, *dated.get(chunk, ())] for chunk, found in zip(chunks, terms, strict=True)]
    known = _known_vectors(version)
    with run.finishing():
        Segment.objects.filter(version=version).delete()
        segment = Segment.objects.create(
            version=version, entry_count=len(chunks), total_length=sum(map(len, terms))
        )
        entries = Entry.objects.bulk_create(
            (
                Entry(segment=segment, chunk=chunk, **known.get(indexed_text.model_text(chunk), {}))
                for chunk in chunks
            ),
            batch_size=1000,
        )
        postings.write(
            segment, {entry.id: found for entry, found in zip(entries, terms, strict=True)}
        )
        mine(segment, (chunk.text for chunk in chunks))
        report(version, Version.Status.SEARCHABLE, _SEARCHABLE_AT)
        knowledge.bump()
        if not version.is_searchable:
            succession.take_effect(Version.objects.get(id=version.id))
        enqueue("search.embed", version.id, Lane.BACKGROUND, stream_id=run.job.stream_id)


def _known_vectors(version: Version) -> dict[str, dict[str, Any]]:
    """The vectors of the document's last indexed version, by the text that they stand for."""
    last = Segment.objects.filter(version__document=version.document_id).order_by("-id").first()
    entries = last.entries.exclude(vector=None).select_related("chunk") if last else []
    return {
        indexed_text.model_text(e.chunk): {"vector": e.vector, "vector_model": e.vector_model}
        for e in entries
    }


def reindex_chunk(run: Run) -> None:
    """Bring one chunk's terms and vector up to date, after a correction or a new description."""
    chunks = Chunk.objects.filter(id=run.subject_id)
    if not (chunk := chunks.first()):
        return
    models = inference()
    terms, vectors = _terms([chunk], models)[0], models.embed([indexed_text.model_text(chunk)])
    model = models.model_name(ModelRole.EMBEDDING)
    near = range(chunk.position - _NEIGHBOURS, chunk.position + _NEIGHBOURS)
    dated = day_terms(
        chunk.version, list(chunk.version.chunks.filter(position__in=near).order_by("position"))
    )
    with run.finishing():
        segment = (
            Segment.objects.select_for_update(no_key=True).filter(version=chunk.version_id).first()
        )
        # A change made meanwhile has queued its own job, which this one must not undo.
        if not segment or indexed_text.keyword_text(chunks.get()) != indexed_text.keyword_text(
            chunk
        ):
            return
        entry, is_new = Entry.objects.get_or_create(segment=segment, chunk=chunk)
        # A heading or a contents page is in the index only while a reviewer has something to say on it.
        is_left_out = chunk.standing == Standing.UNSEARCHED and not (
            chunk.human_feedback or chunk.entity_author == EntityAuthor.REVIEWER
        )
        terms = [] if is_left_out else [*terms, *dated.get(chunk, ())]
        segment.entry_count += is_new - is_left_out
        segment.total_length += len(terms) - postings.rewrite(segment, entry.id, terms)
        segment.save()
        if is_left_out:
            entry.delete()
        else:
            _store_vectors([entry], vectors, model)
        knowledge.bump()


def index_days(run: Run) -> None:
    """Work out anew which days a version's chunks are for. Its vectors and its status stay."""
    version = Version.objects.get(id=run.subject_id)
    indexed = version.chunks.filter(id__in=Entry.objects.values("chunk")).order_by("position")
    dated = {chunk: days for chunk, days in day_terms(version, list(indexed)).items() if days}
    terms = _terms_in_batches(list(dated))
    with run.finishing():
        segments = Segment.objects.select_for_update(no_key=True)
        if not dated or not (segment := segments.filter(version=version).first()):
            return
        entries = segment.entries.filter(chunk__in=dated).select_related("chunk")
        present = {entry.chunk_id: entry for entry in entries}
        for (chunk, days), found in zip(dated.items(), terms, strict=True):
            entry, new = present.get(chunk.id), [*found, *days]
            # A change made meanwhile has queued its own job.
            if entry and indexed_text.keyword_text(entry.chunk) == indexed_text.keyword_text(chunk):
                segment.total_length += len(new) - postings.rewrite(segment, entry.id, new)
        segment.save()
        knowledge.bump()


def _terms_in_batches(chunks: list[Chunk]) -> list[list[str]]:
    return [
        found
        for start in range(0, len(chunks), _TERMS_BATCH)
        for found in _terms(chunks[start : start + _TERMS_BATCH], inference(Priority.READING))
    ]


def _terms(chunks: list[Chunk], models: Inference) -> list[list[str]]:
    terms = models.terms([indexed_text.keyword_text(chunk) for chunk in chunks])
    for chunk, found in zip(chunks, terms, strict=True):
        if article := rules.ARTICLE.match(chunk.heading_path[-1]):
            found.append(own_article_term(rules.article_label(article)))
    return terms


def embed_version(run: Run) -> None:
    """Fill in missing vectors in small batches, so that a new attempt goes on where the last stopped."""
    version = Version.objects.get(id=run.subject_id)
    with run.writing():
        # Before it is `ready`, and before the vectors, which may be given up.
        linking.link_version(version)
    models = inference(Priority.BACKGROUND)
    model = models.model_name(ModelRole.EMBEDDING)
    entries: QuerySet[Entry] = Entry.objects.filter(segment__version=version)
    missing = list(entries.exclude(vector_model=model).order_by("id").values_list("id", flat=True))
    for start in range(0, len(missing), _VECTOR_BATCH):
        batch = list(
            entries.filter(id__in=missing[start : start + _VECTOR_BATCH]).select_related("chunk")
        )
        vectors = models.embed([indexed_text.model_text(entry.chunk) for entry in batch])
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
        if descriptions.may_enrich(version):
            descriptions.queue_enrichment(version)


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
