"""An owner's export: the request, the job, the download and its expiry."""

import functools
import tempfile
import uuid
from datetime import timedelta

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.answers.care.readers import is_reader
from apps.jobs import queue
from apps.jobs.lanes import Lane
from apps.jobs.running import Run, Superseded
from apps.operations.exporting import has_sensitive_questions, write_export
from apps.operations.models import Export
from apps.operations.owners import require_owner
from apps.tenants import audit, locks
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, one

# It is a second copy of everyone's questions, outside the retention period's reach.
KEPT_FOR = timedelta(days=7)


def _require_reader(actor: Actor, is_sensitive: bool) -> None:
    require_owner(actor)
    if is_sensitive and not is_reader(actor):
        message = _(
            "위기 질문이 들어 있어, 상담 담당자로 지정된 소유자나 서비스 운영자만 내보낼 수 있습니다."
        )
        raise Refusal("forbidden", message, 403)


@transaction.atomic
def request_export(actor: Actor) -> Export:
    """It replaces the one before, so that exports cannot pile up outside the storage quota."""
    _require_reader(actor, has_sensitive_questions())
    locks.take_turn("export")
    if under_way := Export.objects.filter(status=Export.Status.QUEUED).first():
        return under_way
    discard(Export.objects.all())
    export = Export.objects.create()
    audit.record(actor, "export.requested", export.id)
    queue.enqueue("operations.export", export.id, Lane.BACKGROUND)
    return export


@transaction.atomic
def take_export(actor: Actor, export_id: uuid.UUID) -> Export:
    export = one(Export.objects.filter(status=Export.Status.READY), id=export_id)
    _require_reader(actor, export.is_sensitive)
    audit.record(actor, "export.downloaded", export.id)
    return export


def discard(exports: QuerySet[Export]) -> None:
    """Call inside a transaction."""
    for export in exports:
        queue.cancel(export.id)
        transaction.on_commit(functools.partial(export.file.delete, save=False), robust=True)
    exports.delete()


def make_export(run: Run) -> None:
    export = Export.objects.select_related("organization").get(id=run.subject_id)
    with tempfile.TemporaryFile() as archive:
        export.is_sensitive = write_export(export.organization, archive)
        export.status, export.size = Export.Status.READY, archive.tell()
        export.file.save("export", File(archive), save=False)
    try:
        with run.finishing():
            export.save()
    except Superseded:
        if not Export.objects.filter(file=export.file.name).exists():
            export.file.delete(save=False)
        raise


def give_up(run: Run) -> None:
    Export.objects.filter(id=run.subject_id).update(status=Export.Status.FAILED)


def discard_expired() -> None:
    discard(Export.objects.filter(created_at__lt=timezone.now() - KEPT_FOR))
