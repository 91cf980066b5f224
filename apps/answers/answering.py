"""The job that answers a question: search, choose, quote or decline."""

import dataclasses
from typing import Any

from django.utils import timezone, translation

from apps.answers import notices
from apps.answers.composing import Quotation, quote
from apps.answers.models import Answer, Citation
from apps.answers.quoting import HITS_READ, Choice, choose
from apps.jobs import streams
from apps.jobs.running import Run
from apps.search.retrieval import Hit, search
from apps.tenants.actors import Actor
from apps.tenants.directory import Contact, department_for
from apps.tenants.roles import READER_SCOPES, Audience

_RELATED = 3


def answer_question(run: Run) -> None:
    answer = _load(run)
    _enter(run, Answer.Stage.SEARCHING)
    results = search(_reader(answer), answer.question, HITS_READ)
    _enter(run, Answer.Stage.READING)
    choice = choose(results)
    with translation.override(answer.language), run.finishing():
        if choice.quoted:
            _finish(answer, Answer.Status.ANSWERED, quote(choice.quoted), scores=_scores(choice))
        else:
            _decline(answer, choice, results.hits)


def give_up(run: Run) -> None:
    answer = _load(run)
    with translation.override(answer.language):
        _finish(answer, Answer.Status.FAILED, Quotation(notices.failed()))


def _load(run: Run) -> Answer:
    return Answer.objects.select_related("organization", "member").get(id=run.subject_id)


def _reader(answer: Answer) -> Actor:
    return Actor(answer.organization, Audience(answer.audience), READER_SCOPES, answer.member)


def _enter(run: Run, stage: Answer.Stage) -> None:
    with run.writing():
        Answer.objects.filter(id=run.subject_id).update(status=Answer.Status.RUNNING, stage=stage)
        streams.emit(run.subject_id, "stage", stage=stage)


def _decline(answer: Answer, choice: Choice, hits: list[Hit]) -> None:
    department = department_for(answer.question)
    contact = Contact.of(department) if department else None
    lines, rule = [notices.not_found()], Quotation()
    if choice.deferring:
        rule = quote([choice.deferring])
        lines += [notices.only_deferred(), rule.text]
    related = [
        {
            "chunk_id": str(hit.chunk.id),
            "document_id": str(hit.chunk.version.document_id),
            "source": hit.chunk.source,
        }
        for hit in hits
    ]
    _finish(
        answer,
        Answer.Status.NOT_FOUND,
        Quotation("\n".join([*lines, notices.whom_to_ask(contact)]), rule.citations),
        contact=contact and dataclasses.asdict(contact),
        related=related[:_RELATED],
        scores=_scores(choice),
    )


def _scores(choice: Choice) -> dict[str, float]:
    return {"evidence_strength": round(choice.best.strength, 2)} if choice.best else {}


def _finish(answer: Answer, status: Answer.Status, quotation: Quotation, **fields: Any) -> None:
    for citation in quotation.citations:
        citation.answer = answer
    Citation.objects.bulk_create(quotation.citations)
    Answer.objects.filter(id=answer.id).update(
        status=status, body=quotation.text, finished_at=timezone.now(), **fields
    )
    streams.emit(answer.stream_id, "finished", status=status)
