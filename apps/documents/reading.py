"""The job that turns an uploaded file into chunks, and the progress that later jobs report."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from django.utils import timezone

from apps.documents.blocks import Reading, Unreadable
from apps.documents.models import Chunk, Document, Version
from apps.documents.parsers.child import read_in_child
from apps.jobs import streams
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.jobs.running import Run


def read_version(run: Run) -> None:
    version = Version.objects.get(id=run.subject_id)
    with run.writing():
        report(version, Version.Status.PROCESSING, 5)
    try:
        reading = _read(version)
    except Unreadable as error:
        with run.finishing():
            report(version, Version.Status.FAILED, 100, error_code=error.code)
        return
    with run.finishing():
        _store(version, reading)
        warnings = [{"code": warning.code, "pages": warning.pages} for warning in reading.warnings]
        report(version, Version.Status.PROCESSING, 25, warnings=warnings)
        enqueue("search.index", version.id, Lane.READING, stream_id=run.job.stream_id)


def give_up(run: Run) -> None:
    version = Version.objects.get(id=run.subject_id)
    version.chunks.all().delete()
    report(version, Version.Status.FAILED, 100, error_code="internal")


def report(version: Version, status: Version.Status, progress: int, **fields: Any) -> None:
    """Store a version's progress and announce it. Call inside the job's transaction."""
    Version.objects.filter(id=version.id).update(status=status, progress=progress, **fields)
    Document.objects.filter(id=version.document_id).update(updated_at=timezone.now())
    streams.emit(version.document_id, "progress", status=status, progress=progress)


def _read(version: Version) -> Reading:
    with tempfile.NamedTemporaryFile(prefix="gyojeong-upload-") as copy:
        with version.file.open("rb") as stored:
            shutil.copyfileobj(stored, copy)
        copy.flush()
        return read_in_child(Path(copy.name), version.filename)


def _store(version: Version, reading: Reading) -> None:
    chunks = (
        Chunk(
            version=version,
            position=position,
            **{k: v for k, v in vars(piece).items() if k != "image"},
        )
        for position, piece in enumerate(reading.pieces)
    )
    Chunk.objects.bulk_create(chunks, batch_size=500)
    document = Document.objects.select_for_update(no_key=True).get(id=version.document_id)
    document.title = reading.title
    document.metadata = reading.metadata | document.metadata
    document.save()
