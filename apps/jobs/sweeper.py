"""Resend the jobs whose message was lost, whose worker died, or whose time has come."""

from django.db import connection

from apps.jobs import queue
from apps.jobs.broker import redis_client
from apps.jobs.lanes import Lane


def sweep(lane: Lane) -> None:
    # Behind a backlog, a queued job's message is most likely still waiting its turn.
    backlog = redis_client().llen(lane) > 0
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM gyojeong_due_jobs(%s, %s)", [lane.value, backlog])
        due = cursor.fetchall()
    for organization_id, job_id in due:
        # One resend at a time, however many workers sweep.
        if redis_client().set(f"resent.{job_id}", 1, nx=True, ex=3):
            queue.send(organization_id, job_id, lane)


def announce_worker(lane: Lane) -> None:
    redis_client().set(f"worker.{lane}", 1, ex=15)


def has_worker(lane: Lane) -> bool:
    return bool(redis_client().exists(f"worker.{lane}"))
