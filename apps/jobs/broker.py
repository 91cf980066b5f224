"""The connections to Redis: Celery's, and a plain one."""

from functools import cache

import redis
from celery import Celery
from django.conf import settings

WORK_TASK = "gyojeong.work"

celery = Celery("gyojeong")
celery.conf.update(
    broker_url=settings.REDIS_URL.replace("unix://", "redis+socket://", 1),
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 3, "max_retries": 1},
    # The sweeper resends whatever is lost, so nobody should wait for a broker that is down.
    task_publish_retry=False,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


@cache
def redis_client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=3, max_connections=2000)
