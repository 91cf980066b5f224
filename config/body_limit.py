"""Refuse an oversized request before Django spools its body to disk."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

from apps.tenants.refusals import TooLarge

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]

_MULTIPART_OVERHEAD = 1024 * 1024


def limit_body(application: Application) -> Application:
    async def limited(scope: Any, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        stated = allowed = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if headers.get(b"content-type", b"").startswith(b"multipart/"):
            stated = settings.MAX_UPLOAD_BYTES
            allowed = stated + _MULTIPART_OVERHEAD
        if int(headers.get(b"content-length", 0)) > allowed:
            await _refuse(send, stated)
            return
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > allowed:
                await _refuse(send, stated)
                return {"type": "http.disconnect"}
            return message

        await application(scope, counting, send)

    return limited


async def _refuse(send: Send, limit: int) -> None:
    headers = [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(TooLarge(limit).body()).encode()})
