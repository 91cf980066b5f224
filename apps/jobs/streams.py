"""Write and read numbered events."""

import asyncio
import functools
import logging
import threading
import uuid
from typing import Any

from channels.layers import get_channel_layer
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from redis import RedisError

from apps.jobs.broker import redis_client
from apps.jobs.models import Event, Stream
from apps.tenants.actors import Actor

logger = logging.getLogger(__name__)

# Sent with `stream_id` and `organization_id` once an event has been committed.
announced = Signal()


def group_name(stream_id: uuid.UUID) -> str:
    return f"stream.{stream_id.hex}"


def watchable_streams(actor: Actor) -> QuerySet[Stream]:
    allowed = Q(scope__in=actor.scopes)
    return Stream.objects.filter(
        allowed | Q(member=actor.membership) if actor.membership else allowed
    )


def emit(stream_id: uuid.UUID, kind: str, **data: Any) -> None:
    """Add an event. The stream's row lock makes numbers commit in order, so readers skip none."""
    with transaction.atomic(savepoint=False):
        stream = Stream.objects.select_for_update(no_key=True).filter(id=stream_id).first()
        if stream is None:
            return
        stream.last_number += 1
        stream.save(update_fields=["last_number"])
        Event.objects.create(stream=stream, number=stream.last_number, kind=kind, data=data)
        transaction.on_commit(lambda: _wake(stream_id, stream.organization_id))


def _wake(stream_id: uuid.UUID, organization_id: uuid.UUID) -> None:
    """Tell waiting requests and open sockets to look. Both also look by themselves now and then."""
    name = group_name(stream_id)
    try:
        redis_client().publish(name, "")
        sending = get_channel_layer().group_send(name, {"type": "wake", "stream": str(stream_id)})
        asyncio.run_coroutine_threadsafe(sending, _sending_loop()).result()
    except (RedisError, OSError):
        logger.warning("Could not announce an event of stream %s", stream_id)
    announced.send_robust(Stream, stream_id=stream_id, organization_id=organization_id)


@functools.cache
def _sending_loop() -> asyncio.AbstractEventLoop:
    """The channel layer keeps its connections by loop, so a loop for each event would reconnect."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
