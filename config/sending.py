"""Send a response without holding a whole file, or a database connection, while it is read."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections


class SparingHandler(ASGIHandler):
    async def send_response(self, response: Any, send: Any) -> None:
        # Django would keep the connection until the slowest reader has the last byte.
        await sync_to_async(close_old_connections)()
        if response.streaming and not response.is_async:
            # And it would read a synchronous stream, such as a file, into a list first.
            response.streaming_content = _as_they_are_sent(iter(response))
        await super().send_response(response, send)


async def _as_they_are_sent(blocks: Iterator[bytes]) -> AsyncIterator[bytes]:
    read = sync_to_async(lambda: next(blocks, None))
    while (block := await read()) is not None:
        yield block
