"""The id of the request that caused the current work. It follows each job, and the jobs after it."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Trace:
    request_id: str = ""
    job_id: str = ""


_current: ContextVar[Trace | None] = ContextVar("trace", default=None)


def current() -> Trace:
    return _current.get() or Trace()


@contextlib.contextmanager
def traced(request_id: str, job_id: str = "") -> Iterator[None]:
    token = _current.set(Trace(request_id, job_id))
    try:
        yield
    finally:
        _current.reset(token)
