"""Queue the jobs that every organisation runs now and then: handlers that say `every`."""

import uuid
from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db import IntegrityError
from django.utils import timezone

from apps.jobs.broker import redis_client
from apps.jobs.lanes import Lane
from apps.jobs.models import Job
from apps.jobs.running import Handler
from apps.tenants.models import Organization
from apps.tenants.scope import tenant_scope


def period_number(now: datetime, every: timedelta, offset: timedelta) -> int:
    a_monday = datetime(2024, 1, 1, tzinfo=timezone.get_default_timezone())
    return (now - a_monday - offset) // every


def queue_due(handlers: Mapping[str, Handler], now: datetime) -> None:
    """Safe to repeat from any number of workers: a job's id follows from its period."""
    for kind, handler in handlers.items():
        if not handler.every:
            continue
        period = f"periodic.{kind}.{period_number(now, handler.every, handler.offset)}"
        # Redis only saves the walk over every organisation.
        if redis_client().exists(period):
            continue
        for organization_id in Organization.objects.values_list("id", flat=True):
            _queue_once(kind, organization_id, uuid.uuid5(organization_id, period))
        redis_client().set(period, 1, ex=handler.every)


def _queue_once(kind: str, organization_id: uuid.UUID, job_id: uuid.UUID) -> None:
    with tenant_scope(organization_id):
        job = Job(id=job_id, kind=kind, lane=Lane.BACKGROUND, subject_id=organization_id)
        try:
            Job.objects.bulk_create([job], ignore_conflicts=True)
        except IntegrityError:
            return  # The organisation has just been deleted.
