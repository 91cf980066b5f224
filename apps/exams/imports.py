"""Bring past exams into the bank: read a file, let the teacher correct it, then save it."""

import dataclasses
import re
import unicodedata
import uuid
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from apps.exams import bank
from apps.exams.access import by, own_imports
from apps.exams.checks.structure import structural_findings
from apps.exams.findings import Finding
from apps.exams.importing.child import read_in_child
from apps.exams.importing.drafts import DraftSet, Misread, check_size
from apps.exams.models import ExamSet, Figure, PaperImport
from apps.exams.revisions import add_revision
from apps.exams.sets import keep_figures, new_set
from apps.jobs.lanes import Lane
from apps.jobs.models import Stream
from apps.jobs.queue import enqueue
from apps.jobs.running import Run
from apps.language.text import one_line
from apps.tenants import audit, quotas
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, TooLarge, one
from apps.tenants.roles import Scope

MOST_BYTES = 50 * 1024**2
_LEFT_OUT_SHOWN = 200
Status = PaperImport.Status


@transaction.atomic
def upload_paper(actor: Actor, file: UploadedFile) -> PaperImport:
    actor.require(Scope.EXAMS)
    if (file.size or 0) > MOST_BYTES:
        raise TooLarge(MOST_BYTES)
    quotas.check_storage(file.size or 0)
    stream = Stream.objects.create(member=actor.membership)
    name = one_line(file.name or "")[-255:]
    upload = PaperImport.objects.create(
        id=stream.id, stream=stream, filename=name, file=file.read(), **by(actor)
    )
    audit.record(actor, "exam.import_started", upload.id)
    enqueue("exams.read", upload.id, Lane.READING, stream_id=stream.id)
    return upload


def read_paper(run: Run) -> None:
    upload = PaperImport.objects.get(id=run.subject_id)
    try:
        draft = read_in_child(bytes(upload.file or b""), upload.filename)
        check_size(draft.sets)
    except Misread as error:
        with run.finishing():
            _report(
                run, Status.FAILED, error_code=error.code, error_detail=one_line(error.detail)[:500]
            )
        return
    name = upload.filename.rpartition(".")[0][:150]
    sets = [
        found.as_json() | {"title": found.content.title or f"{name} {number}"}
        for number, found in enumerate(draft.sets, 1)
    ]
    with run.finishing():
        Figure.objects.bulk_create(
            Figure(paper_import=upload, name=name, image=png) for name, png in draft.figures.items()
        )
        _report(run, Status.PREVIEW, sets=sets, left_out=draft.left_out[:_LEFT_OUT_SHOWN])


def give_up(run: Run) -> None:
    _report(run, Status.FAILED, error_code="internal")


def _report(run: Run, status: PaperImport.Status, **fields: Any) -> None:
    PaperImport.objects.filter(id=run.subject_id).update(status=status, file=None, **fields)
    run.emit("status", status=status)


def previewed(upload: PaperImport) -> list[tuple[DraftSet, list[Finding]]]:
    figures = list(upload.figures.values_list("name", flat=True))
    drafts = map(DraftSet.of, upload.sets)
    return [(d, structural_findings(d.content, ExamSet.Origin.BANK, figures)) for d in drafts]


@transaction.atomic
def correct_import(
    actor: Actor,
    import_id: uuid.UUID,
    sets: list[DraftSet] | None = None,
    keys: str = "",
    **filing: Any,
) -> PaperImport:
    """Replace the sets, give all their keys in order, or file them all under a year, month or field."""
    upload = _in_preview(actor, import_id)
    sets = [DraftSet.of(data) for data in upload.sets] if sets is None else sets
    if keys.strip():
        sets = _with_keys(sets, keys)
    # Maps are no part of a past paper.
    sets = [
        dataclasses.replace(d, content=dataclasses.replace(d.content, concept_map=None))
        for d in sets
    ]
    given = {name: value for name, value in filing.items() if value}
    upload.sets = [dataclasses.replace(draft, **given).as_json() for draft in sets]
    upload.save(update_fields=["sets"])
    audit.record(actor, "exam.import_corrected", import_id)
    return upload


@transaction.atomic
def correct_one(actor: Actor, import_id: uuid.UUID, number: int, draft: DraftSet | None) -> None:
    """None drops the set."""
    sets = [DraftSet.of(data) for data in _in_preview(actor, import_id).sets]
    sets[number - 1 : number] = [draft] if draft else []
    correct_import(actor, import_id, sets)


def _with_keys(sets: list[DraftSet], typed: str) -> list[DraftSet]:
    digits = re.sub(r"[\s,/]", "", unicodedata.normalize("NFKC", typed))
    count = sum(len(draft.content.questions) for draft in sets)
    if len(digits) != count or set(digits) - set("12345"):
        message = _("문항 순서대로 1~5의 정답 %(count)s개를 적어 주세요.") % {"count": count}
        raise Refusal("invalid", message)
    keys, keyed = map(int, digits), []
    for draft in sets:
        questions = tuple(
            dataclasses.replace(q, answer=next(keys)) for q in draft.content.questions
        )
        content = dataclasses.replace(draft.content, questions=questions)
        keyed.append(dataclasses.replace(draft, content=content))
    return keyed


@transaction.atomic
def save_import(actor: Actor, import_id: uuid.UUID) -> PaperImport:
    """A set that fails a check is saved too, marked so, and cannot be printed until it is fixed."""
    upload = _in_preview(actor, import_id)
    figures = {figure.name: bytes(figure.image) for figure in upload.figures.all()}
    for draft in map(DraftSet.of, upload.sets):
        content = draft.content
        filing = {"year": draft.year, "month": draft.month, "field": draft.field}
        exam_set = new_set(actor, ExamSet.Origin.BANK, content.title, **filing)
        keep_figures(exam_set, {n: figures[n] for n in content.figure_names & figures.keys()})
        add_revision(actor, exam_set.id, content)
        bank.index_later(exam_set)
        upload.set_ids.append(exam_set.id)
    upload.figures.all().delete()
    upload.status, upload.sets, upload.left_out = Status.SAVED, [], []
    upload.save(update_fields=["status", "sets", "left_out", "set_ids"])
    audit.record(actor, "exam.import_saved", import_id, sets=len(upload.set_ids))
    return upload


@transaction.atomic
def discard_import(actor: Actor, import_id: uuid.UUID) -> None:
    one(own_imports(actor), id=import_id).stream.delete()
    audit.record(actor, "exam.import_discarded", import_id)


def _in_preview(actor: Actor, import_id: uuid.UUID) -> PaperImport:
    upload = one(own_imports(actor).select_for_update(no_key=True), id=import_id)
    if upload.status != Status.PREVIEW:
        raise Refusal("not_in_preview", _("미리 보기 중인 파일이 아닙니다."), 409)
    return upload
