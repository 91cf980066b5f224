"""Share the cores between people who are waiting and bulk work.

A request is split into single inputs on one priority queue, so a question overtakes an upload
after at most one input's time.
"""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from apps.language.inference.client import Priority

Operation = Callable[[Any], Any]
_Waiting = tuple[int, int, Operation, Any, Future[Any]]
# Between its calls here, a question needs a core for the database and for reading statements.
_LULL_SECONDS = 1.0


class Scheduler:
    """One of several threads does no bulk work until there has been a lull in the questions."""

    def __init__(self, threads: int, lull: float = _LULL_SECONDS) -> None:
        self._waiting: list[_Waiting] = []
        self._arrivals, self._changed = itertools.count(), threading.Condition()
        self._lull, self._quiet_from = lull, 0.0
        for number in range(threads):
            threading.Thread(target=self._work, args=[number == 1], daemon=True).start()

    def map(self, operation: Operation, items: list[Any], priority: int) -> list[Any]:
        futures: list[Future[Any]] = [Future() for _ in items]
        with self._changed:
            if priority == Priority.INTERACTIVE:
                self._quiet_from = time.monotonic() + self._lull
            for item, future in zip(items, futures, strict=True):
                arrival = next(self._arrivals)
                heapq.heappush(self._waiting, (priority, arrival, operation, item, future))
            self._changed.notify_all()
        return [future.result() for future in futures]

    def _work(self, makes_way: bool) -> None:
        while True:
            *_, operation, item, future = self._next(makes_way)
            try:
                future.set_result(operation(item))
            except Exception as error:
                future.set_exception(error)

    def _next(self, makes_way: bool) -> _Waiting:
        with self._changed:
            while True:
                self._changed.wait_for(lambda: self._waiting)
                pause = self._quiet_from - time.monotonic() if makes_way else 0.0
                if pause <= 0 or self._waiting[0][0] == Priority.INTERACTIVE:
                    return heapq.heappop(self._waiting)
                self._changed.wait(pause)
