"""Put jobs in the queue, and take them out again."""

import logging
import uuid
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from apps.jobs import tracing
from apps.jobs.broker import WORK_TASK, celery, redis_client
from apps.jobs.lanes import Lane
from apps.jobs.models import Job

logger = logging.getLogger(__name__)

UNFINISHED = (Job.Status.QUEUED, Job.Status.RUNNING, Job.Status.WAITING)
_STOPPED = (Job.Status.WAITING, Job.Status.FAILED, Job.Status.CANCELLED)
# A thread that wakes works until nothing is due, so more messages than threads would only be in the way.
_ENOUGH_MESSAGES = max(lane.threads for lane in Lane)


def enqueue(
    kind: str,
    subject_id: uuid.UUID,
    lane: Lane,
    *,
    stream_id: uuid.UUID | None = None,
    payload: dict[str, Any] | None = None,
    not_before: datetime | None = None,
) -> Job:
    """Call inside the transaction that makes the work necessary. worker/kinds maps `kind` to code."""
    job = Job.objects.create(
        kind=kind,
        subject_id=subject_id,
        lane=lane,
        stream_id=stream_id,
        payload=payload or {},
        due_at=not_before or timezone.now(),
        request_id=tracing.current().request_id,
    )
    if not_before is None:
        _wake_on_commit(job)
    return job


def resume(job: Job) -> bool:
    """Queue a paused, failed or cancelled job again. Its finished steps are not repeated."""
    return _queue_again(job, _STOPPED)


def rerun(job: Job) -> bool:
    """`resume` that also takes a job that is done, whose handler has more to do after its steps."""
    return _queue_again(job, (*_STOPPED, Job.Status.DONE))


def _queue_again(job: Job, statuses: Sequence[Job.Status]) -> bool:
    stopped = Job.objects.filter(id=job.id, status__in=statuses)
    if not stopped.update(
        status=Job.Status.QUEUED, tries=0, due_at=timezone.now(), finished_at=None
    ):
        return False
    _wake_on_commit(job)
    return True


def cancel(subject_id: uuid.UUID) -> int:
    """A running job stops at its next write."""
    jobs = Job.objects.filter(subject_id=subject_id, status__in=UNFINISHED)
    return jobs.update(status=Job.Status.CANCELLED, finished_at=timezone.now())


def _wake_on_commit(job: Job) -> None:
    transaction.on_commit(lambda: wake(job.lane))


def wake(lane: str) -> None:
    """Tell one worker thread to look for work. Which job it takes is decided when it looks."""
    try:
        if redis_client().llen(str(lane)) < _ENOUGH_MESSAGES:
            celery.send_task(WORK_TASK, args=[str(lane)], queue=str(lane))
    except (OperationalError, RedisError, OSError):
        logger.warning("Could not wake the %s lane; the sweeper will", lane)
