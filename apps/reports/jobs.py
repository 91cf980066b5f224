"""The jobs that audit a text, put a brief together, and write a report."""

import contextlib
from collections.abc import Iterator, Sequence

from django.utils import translation

from apps.files.unreadable import Unreadable
from apps.jobs.models import Job
from apps.jobs.running import Run
from apps.language.inference.client import Priority, inference
from apps.language.llm.failures import ModelFailure
from apps.language.meter import OutOfTokens
from apps.language.text import has_hangul
from apps.reports import briefs, outcomes, uploads
from apps.reports.access import author_of, note_sources, writable_collections
from apps.reports.audit.auditing import Background, audit_text
from apps.reports.audit.citations import Citation
from apps.reports.audit.drafts import Sentence, title_of
from apps.reports.audit.examining import Examined, Examiner
from apps.reports.audit.shelf import Shelf
from apps.reports.checklist import Checklist, State, Step
from apps.reports.genres import weights_of
from apps.reports.models import Report
from apps.reports.stored import dump, load
from apps.reports.writing import modes
from apps.reports.writing.desk import Desk

_SENTENCES_IN_A_STEP = 8


def audit_report(run: Run) -> None:
    """For a draft, for a brief, and for any report once it has been edited."""
    if not (report := _load(run)):
        return
    checklist, models = Checklist(run), inference(Priority.READING)
    shelf = Shelf(author_of(report), [report.collection] if report.collection else None)
    if report.upload is not None:
        checklist.mark(Step.READ, State.DOING)
        try:
            text = uploads.draft_text(bytes(report.upload), report.filename)
        except Unreadable as error:
            with _ending(run, Job.Status.FAILED) as current:
                current.upload = None
                outcomes.fail(current, error.code)
            return
        _store(run, report, text=text, upload=None, title=title_of(text) or report.title)
        checklist.mark(Step.READ, State.DONE)
    elif report.kind == Report.Kind.BRIEF and not report.text:
        checklist.mark(Step.GATHER, State.DOING)
        with _language_of(report):
            text, background = briefs.write_brief(
                report.title, report.question, report.outline, shelf, models
            )
        quoted = shelf.take(reference.chunk_id for reference in background.references)
        note_sources(report.id, (holding.source.document_id for holding in quoted))
        _store(run, report, text=text, background=dump(background))
        checklist.mark(Step.GATHER, State.DONE)
    examiner = Examiner(shelf, models)

    def examine(work: Sequence[tuple[Sentence, Sequence[Citation]]]) -> list[Examined]:
        results: list[Examined] = []
        for at in range(0, len(work), _SENTENCES_IN_A_STEP):
            checklist.mark(Step.AUDIT, State.DOING, percent=100 * at // len(work))
            batch = work[at : at + _SENTENCES_IN_A_STEP]
            saved = run.step(f"from {at}", lambda b=batch: dump([examiner.examine(*p) for p in b]))  # type: ignore[misc]
            results += [load(Examined, one) for one in saved]
        return results

    known = load(Background, report.background)
    audit = audit_text(report.text, examiner, known, weights_of(report.template), examine)
    checklist.mark(Step.AUDIT, State.DONE)
    with _ending(run) as current:
        outcomes.set_audit(current, audit)
        outcomes.conclude(current)


def write_report(run: Run) -> None:
    if not (report := _load(run)):
        return
    author = author_of(report)
    allowed = writable_collections(author, report.collection).values_list("id", flat=True)
    try:
        with _language_of(report):
            pauses = modes.write(Desk(run, report, Shelf(author, list(allowed))))
    except (ModelFailure, OutOfTokens) as error:
        with _ending(run, Job.Status.FAILED) as current:
            outcomes.fail(current, getattr(error, "code", "out_of_tokens"))
        return
    if pauses:
        with _ending(run, Job.Status.WAITING) as current:
            outcomes.pause(current, pauses)
        return
    with _ending(run) as current:
        variants = modes.ranked(current.variants.all())
        current.tokens_saved = sum(variant.work.tokens_saved for variant in variants)
        outcomes.adopt(current, variants[0])
        outcomes.conclude(current)


def give_up(run: Run) -> None:
    if report := _load(run):
        outcomes.fail(report, "internal")


def _load(run: Run) -> Report | None:
    rows = Report.objects.select_related("member__organization", "key__organization")
    return rows.filter(id=run.subject_id).first()


def _store(run: Run, report: Report, **fields: object) -> None:
    with run.writing():
        Report.objects.filter(id=report.id).update(**fields)
    report.refresh_from_db(fields=list(fields))


@contextlib.contextmanager
def _ending(run: Run, status: Job.Status = Job.Status.DONE) -> Iterator[Report]:
    with run.finishing(status):
        yield Report.objects.select_for_update(no_key=True).get(id=run.subject_id)


def _language_of(report: Report) -> translation.override:
    """The headings and labels that we add follow the question, not whoever is signed in."""
    return translation.override("ko" if has_hangul(report.question) else "en")
