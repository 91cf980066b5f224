"""Jobs that need the operator's eye, across every organisation."""

import uuid

from django.db import connection, transaction
from django.utils import timezone

from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.running import MOST_TRIES
from apps.tenants import audit
from apps.tenants.scope import tenant_scope

_LATE, _LONG, _RECENT = "5 minutes", "1 hour", "7 days"


def stuck_jobs() -> list[Job]:
    """Those that no worker takes, that never end, or that failed lately: the newest 200."""
    by_school: dict[uuid.UUID, list[uuid.UUID]] = {}
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM gyojeong_stuck_jobs(%s, %s, %s)", [_LATE, _LONG, _RECENT])
        for organization_id, job_id in cursor.fetchall():
            by_school.setdefault(organization_id, []).append(job_id)
    jobs: list[Job] = []
    for organization_id, job_ids in by_school.items():
        with tenant_scope(organization_id):
            jobs += (
                Job.objects.filter(id__in=job_ids).select_related("organization").defer("payload")
            )
    return sorted(jobs, key=lambda job: job.created_at, reverse=True)


def try_again(job: Job) -> None:
    """A running attempt is fenced off by the next one."""
    with tenant_scope(job.organization_id), transaction.atomic():
        if not queue.resume(job):
            _hand_to_a_worker(job, tries=0)
        audit.record(None, "job.retried", job.id, kind=job.kind)


def stop(job: Job) -> None:
    """As after its last try, so that its document or answer shows a clear failure."""
    with tenant_scope(job.organization_id), transaction.atomic():
        _hand_to_a_worker(job, tries=MOST_TRIES)
        audit.record(None, "job.stopped", job.id, kind=job.kind)


def _hand_to_a_worker(job: Job, tries: int) -> None:
    active = Job.objects.filter(id=job.id, status__in=[Job.Status.QUEUED, Job.Status.RUNNING])
    active.update(status=Job.Status.QUEUED, tries=tries, due_at=timezone.now())
