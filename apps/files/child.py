"""Read a file in a process of its own, so that a reader that hangs or swells fails only that file."""

import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from apps.files.unreadable import Unreadable, as_unreadable

_Result = TypeVar("_Result")
_BEHIND_QUESTIONS = 5


def in_child(
    read: Callable[[], _Result],
    seconds: float,
    memory_bytes: int,
    expected: tuple[type[Exception], ...] = (),
) -> _Result:
    """`read` is a `partial` of a function that needs no Django.

    It raises `Unreadable`, or what `read` raised if that is `expected`.
    """
    try:
        done = subprocess.run(
            [sys.executable, "-m", __name__],
            input=pickle.dumps((read, memory_bytes, expected)),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable("too_large") from None
    except subprocess.CalledProcessError as error:
        # Native code aborts when it is refused memory, and crashes on a damaged file.
        if error.returncode in (-signal.SIGABRT, -signal.SIGKILL):
            raise Unreadable("too_large") from None
        if error.returncode in (-signal.SIGSEGV, -signal.SIGBUS):
            raise Unreadable("corrupt") from None
        raise
    result: _Result | Exception = pickle.loads(done.stdout)
    if isinstance(result, Exception):
        raise result
    return result


def _main() -> None:
    os.nice(_BEHIND_QUESTIONS)
    # A library that prints must not spoil the result.
    outcome = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    read, memory_bytes, expected = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    try:
        result = read()
    except Exception as error:
        result = error if isinstance(error, expected) else as_unreadable(error)
    with outcome:
        pickle.dump(result, outcome)


if __name__ == "__main__":
    _main()
