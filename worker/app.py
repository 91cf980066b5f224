"""The Celery worker: one task that runs a job by its id, and a sweeper beside it."""

import logging
import threading
import time
import uuid
from typing import Any

import django
from celery.signals import worker_ready
from django.db import connection

django.setup()

from apps.jobs import sweeper  # noqa: E402
from apps.jobs.broker import RUN_TASK, celery  # noqa: E402
from apps.jobs.lanes import Lane  # noqa: E402
from apps.jobs.running import run_job  # noqa: E402
from apps.language.inference.client import inference  # noqa: E402
from apps.tenants.scope import tenant_scope  # noqa: E402
from worker.kinds import HANDLERS  # noqa: E402

logger = logging.getLogger(__name__)
app = celery
_SWEEP_SECONDS = 1


@app.task(name=RUN_TASK)
def run(organization_id: str, job_id: str) -> None:
    try:
        with tenant_scope(uuid.UUID(organization_id)):
            run_job(uuid.UUID(job_id), HANDLERS)
    finally:
        connection.close()


def _keep_sweeping(lanes: list[Lane]) -> None:
    while True:
        try:
            for lane in lanes if inference().is_ready() else []:
                sweeper.announce_worker(lane)
                sweeper.sweep(lane)
        except Exception as error:
            logger.warning("The sweep failed with %s and will be repeated", type(error).__name__)
        finally:
            connection.close()
        time.sleep(_SWEEP_SECONDS)


@worker_ready.connect
def _start_sweeper(**signal: Any) -> None:
    lanes = [lane for lane in Lane if lane in app.amqp.queues.consume_from]
    threading.Thread(target=_keep_sweeping, args=[lanes], daemon=True).start()
