"""One POST to a receiver.

This uses http.client, so that the address that was checked is the one that is connected to, and so
that no proxy setting or redirect can lead anywhere else.
"""

import contextlib
import http.client
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

from django.conf import settings

from apps.partners.addresses import Target, may_reach, target_of
from apps.partners.models import Problem

# For the whole exchange: a receiver that drips its reply must not hold a worker's thread.
TIMEOUT_SECONDS = 15.0
_CONNECT_SECONDS = 5.0


@dataclass(frozen=True)
class Outcome:
    status_code: int | None = None
    problem: str = ""


def post(url: str, headers: Mapping[str, str], body: bytes) -> Outcome:
    target, deadline = target_of(url), time.monotonic() + TIMEOUT_SECONDS
    try:
        found = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    except OSError:
        return Outcome(problem=Problem.UNKNOWN_HOST)
    addresses = [str(entry[4][0]) for entry in found]
    if not all(may_reach(address, settings.WEBHOOK_NETWORKS) for address in addresses):
        return Outcome(problem=Problem.REFUSED_ADDRESS)
    try:
        with _connect(addresses, target.port, deadline) as link:
            status = _exchange(link, target, headers, body, deadline)
    except (OSError, http.client.HTTPException) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            return Outcome(problem=Problem.TIMEOUT)
        secure = isinstance(error, ssl.SSLError)
        return Outcome(problem=Problem.CERTIFICATE if secure else Problem.NO_CONNECTION)
    return Outcome(status, {2: "", 3: Problem.REDIRECT}.get(status // 100, Problem.REJECTED))


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    for address in addresses[:-1]:
        if time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                return socket.create_connection((address, port), _CONNECT_SECONDS)
    return socket.create_connection((addresses[-1], port), _CONNECT_SECONDS)


def _exchange(
    link: socket.socket, target: Target, headers: Mapping[str, str], body: bytes, deadline: float
) -> int:
    link.settimeout(TIMEOUT_SECONDS)
    client = http.client.HTTPConnection(target.host, target.port)
    # TLS takes over the socket, so the timer needs a handle of its own.
    with link.dup() as handle, contextlib.closing(client):
        timer = threading.Timer(deadline - time.monotonic(), _cut, [handle])
        timer.start()
        try:
            client.sock = link
            if target.is_secure:
                client.default_port = http.client.HTTPS_PORT
                tls = ssl.create_default_context()
                client.sock = tls.wrap_socket(link, server_hostname=target.host)
            client.request("POST", target.path, body, dict(headers))
            status = client.getresponse().status
        finally:
            timer.cancel()
    if time.monotonic() >= deadline:
        raise TimeoutError
    return status


def _cut(link: socket.socket) -> None:
    with contextlib.suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
