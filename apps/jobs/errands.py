"""Jobs for `tenants`, which lies below this app and reaches it through a setting."""

import uuid

from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue


def enqueue_mail(kind: str, subject_id: uuid.UUID) -> None:
    enqueue(kind, subject_id, Lane.BACKGROUND)
