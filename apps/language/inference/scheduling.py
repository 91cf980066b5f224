"""Share the cores between schools, and between people who are waiting and bulk work.

An input cannot be interrupted, and a long one takes seconds. So each priority has threads of its
own, and the operating system shares the cores between them: a question never waits for bulk work,
and bulk work never stops. Within a priority, the school that has had the least time goes next.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from apps.language.inference.client import Priority

Operation = Callable[[Any], Any]
# Linux gives a thread at 8 a sixth of the time of one at 0, and a thread at 10 a ninth.
_NICENESS = {Priority.INTERACTIVE: 0, Priority.READING: 8, Priority.BACKGROUND: 10}


class _Input(NamedTuple):
    operation: Operation
    item: Any
    result: Future[Any]


@dataclass
class _School:
    waiting: deque[_Input] = field(default_factory=deque)
    running: int = 0
    seconds: float = 0.0


class Scheduler:
    def __init__(self, cores: int) -> None:
        self._pools = {
            # Twice the threads that one school may hold, so that another's question starts at once.
            priority: _Pool(cores * 2 if priority == Priority.INTERACTIVE else cores, cores, nice)
            for priority, nice in _NICENESS.items()
        }

    def map(self, operation: Operation, items: list[Any], priority: int, school: str) -> list[Any]:
        inputs = [_Input(operation, item, Future()) for item in items]
        self._pools[Priority(priority)].add(school, inputs)
        return [one.result.result() for one in inputs]


class _Pool:
    def __init__(self, threads: int, most_for_one_school: int, niceness: int) -> None:
        self._most = most_for_one_school
        self._schools: dict[str, _School] = {}
        self._changed = threading.Condition()
        # The time that the school last served had had. One that arrives starts from there, so
        # that it neither saves up turns while idle nor pays for ever for a busy hour.
        self._level = 0.0
        for _ in range(threads):
            threading.Thread(target=self._work, args=[niceness], daemon=True).start()

    def add(self, name: str, inputs: list[_Input]) -> None:
        with self._changed:
            school = self._schools.setdefault(name, _School())
            school.seconds = max(school.seconds, self._level)
            school.waiting.extend(inputs)
            self._changed.notify_all()

    def _work(self, niceness: int) -> None:
        if sys.platform == "linux":  # Elsewhere this would slow the whole process.
            os.nice(niceness)
        while True:
            school, (operation, item, result) = self._take()
            started = time.thread_time()
            try:
                result.set_result(operation(item))
            except Exception as error:
                result.set_exception(error)
            with self._changed:
                school.running -= 1
                school.seconds += time.thread_time() - started

    def _take(self) -> tuple[_School, _Input]:
        with self._changed:
            ready = self._changed.wait_for(self._ready)
            school = min(ready, key=lambda school: (school.seconds, school.running))
            self._level = max(self._level, school.seconds)
            school.running += 1
            return school, school.waiting.popleft()

    def _ready(self) -> list[_School]:
        return [one for one in self._schools.values() if one.waiting and one.running < self._most]
