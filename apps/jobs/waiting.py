"""`Prefer: wait=SECONDS`: hold a request until its job ends."""

import contextlib
import re
import time
import uuid
from collections.abc import Callable
from typing import Protocol, TypeVar

from django.db import connection
from drf_spectacular.utils import OpenApiParameter
from redis import RedisError
from redis.client import PubSub
from rest_framework.request import Request

from apps.jobs.broker import redis_client
from apps.jobs.streams import STAGE, group_name

LONGEST_WAIT_SECONDS = 120
_LOOK_AGAIN_SECONDS = 1.0

PREFER = OpenApiParameter(
    "Prefer",
    str,
    OpenApiParameter.HEADER,
    description=f"`wait=SECONDS` (up to {LONGEST_WAIT_SECONDS}) returns the finished resource if its job ends in time.",
)


class _Work(Protocol):
    @property
    def stream_id(self) -> uuid.UUID: ...

    @property
    def is_finished(self) -> bool: ...


_Row = TypeVar("_Row", bound=_Work)


def after_waiting(request: Request, load: Callable[[], _Row]) -> _Row:
    """The row as it was last loaded: finished, unless the caller would not wait so long."""
    row = load()

    def finished() -> bool:
        nonlocal row
        row = load()
        return row.is_finished

    if not row.is_finished:
        wait_as_preferred(request, row.stream_id, finished)
    return row


def wait_as_preferred(request: Request, stream_id: uuid.UUID, finished: Callable[[], bool]) -> bool:
    """Whether the work finished."""
    asked = re.search(r"\bwait\s*=\s*\"?(\d{1,9})", request.headers.get("Prefer", ""), re.ASCII)
    if not asked:
        return finished()
    return wait_for(stream_id, finished, min(int(asked[1]), LONGEST_WAIT_SECONDS))


def wait_for(stream_id: uuid.UUID, finished: Callable[[], bool], seconds: float) -> bool:
    """Whether the work finished. The wait holds no transaction and no database connection."""
    deadline = time.monotonic() + seconds
    with contextlib.closing(redis_client().pubsub()) as news:
        while not finished():
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            connection.close()
            try:
                if not news.subscribed:
                    news.subscribe(group_name(stream_id))
                _await_news(news, min(left, _LOOK_AGAIN_SECONDS))
            except RedisError:
                time.sleep(min(left, _LOOK_AGAIN_SECONDS))
    return True


def _await_news(news: PubSub, seconds: float) -> None:
    """The confirmation of a subscription counts: the work may have ended just before it."""
    deadline = time.monotonic() + seconds
    while message := news.get_message(timeout=max(deadline - time.monotonic(), 0)):
        if message["data"] != STAGE.encode():
            return
