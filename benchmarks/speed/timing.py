"""A result with the time that it took, and a line of the table."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from benchmarks.school import Json


class Timed(NamedTuple):
    seconds: float
    result: Json


def timed(work: Callable[..., Json], *arguments: Any, **named: Any) -> Timed:
    start = time.monotonic()
    result = work(*arguments, **named)
    return Timed(time.monotonic() - start, result)


def median(results: Sequence[Timed]) -> float:
    return statistics.median(one.seconds for one in results)


def say(what: str, figure: str) -> None:
    print(f"{what:<38}{figure}", flush=True)
