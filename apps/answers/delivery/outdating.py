"""Mark past answers that relied on what has since been corrected, and tell their askers."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.answers.delivery import news
from apps.answers.models import Answer, Citation
from apps.answers.verified.models import VerifiedAnswer
from apps.documents.models import Chunk
from apps.evidence.facts import Fact
from apps.evidence.layers import Layer
from apps.jobs.running import Run
from apps.language.values.quantities import values
from apps.search.notes import Note, notes_of
from apps.search.statements import layer_text
from apps.tenants import audit


def after_correction(chunk: Chunk, copies: Sequence[Fact[Chunk]]) -> None:
    """`copies` are the sentences elsewhere that repeat what the chunk's feedback corrects."""
    lineages = {chunk.lineage, *(copy.chunk.lineage for copy in copies)}
    citing = Citation.objects.filter(chunk__lineage__in=lineages).select_related("chunk")
    stale = {
        citation.answer_id
        for citation in citing.iterator()
        if _is_stale(citation, chunk, copies) and not _also_cites_correction(citation, chunk)
    }
    mark(Answer.objects.filter(id__in=stale))


def _is_stale(citation: Citation, chunk: Chunk, copies: Sequence[Fact[Chunk]]) -> bool:
    if not citation.chunk or citation.chunk.lineage != chunk.lineage:
        return any(copy.text in citation.quote for copy in copies)
    if citation.quote not in layer_text(chunk, Layer(citation.layer)):
        return True
    return any(
        old.layer == citation.layer and (old.text in citation.quote or citation.quote in old.text)
        for note in notes_of(chunk)
        for old in (note.replaces or ([note.concerns] if note.concerns and _amends(note) else []))
    )


def _amends(note: Note) -> bool:
    """Not by adding a case, nor by saying the same values in other words."""
    known = values(note.concerns.text) if note.concerns else []
    agrees = note.values and all(any(map(one.equals, known)) for one in note.values)
    return not note.adds_a_case and not agrees


def _also_cites_correction(citation: Citation, chunk: Chunk) -> bool:
    """An answer given since may quote a sentence beside the feedback on it."""
    current = [layer_text(chunk, layer) for layer in (Layer.HUMAN_FEEDBACK, Layer.ENTITY)]
    others = Citation.objects.filter(answer=citation.answer_id, chunk__lineage=chunk.lineage)
    most_trusted = next(filter(None, current), None)
    return bool(most_trusted) and others.filter(layer_text=most_trusted).exists()


def after_rewriting(run: Run) -> None:
    """The job for those who were given a verified answer's earlier text."""
    with run.finishing():
        if verified := VerifiedAnswer.objects.filter(id=run.subject_id).first():
            mark(Answer.objects.filter(verified=verified).exclude(body=verified.text))


@transaction.atomic
def mark(answers: QuerySet[Answer]) -> None:
    """Each asker is told once."""
    fresh = answers.filter(status=Answer.Status.ANSWERED, outdated_at=None)
    for answer in fresh.select_for_update(no_key=True).order_by("id"):
        Answer.objects.filter(id=answer.id).update(outdated_at=timezone.now())
        audit.record(None, "answer.outdated", answer.id)
        news.tell(answer, Answer.News.OUTDATED)
