"""Ask the baseline, which runs in a process of its own, as only that Python has PyTorch."""

import contextlib
import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from benchmarks.school import Json
from config.launcher.pytorch import python_with_pytorch


@contextlib.contextmanager
def running_baseline(libraries: Sequence[list[str]]) -> Iterator[Callable[[int, Json], Json]]:
    """Index each library's texts. The function answers a case from the library of that number."""
    command = [str(python_with_pytorch()), "-m", "benchmarks.speed.baseline"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as own:

        def exchange(message: object) -> Any:
            assert own.stdout
            print(json.dumps(message), file=own.stdin, flush=True)
            return json.loads(own.stdout.readline())

        exchange(libraries)
        yield lambda number, case: exchange([number, case["question"]])
