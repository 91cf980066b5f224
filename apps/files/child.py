"""Read a file in a process of its own, so that a reader that hangs or swells fails only that file.

Each is forked from a server that has seen no file: starting Python takes far longer than reading a notice.
"""

import multiprocessing
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

from apps.files.unreadable import Unreadable, as_unreadable

_Result = TypeVar("_Result")
_BEHIND_QUESTIONS = 5
# Native code aborts when it is refused memory, and crashes on a damaged file.
_FAULTS = {
    -signal.SIGABRT: "too_large",
    -signal.SIGKILL: "too_large",
    -signal.SIGSEGV: "corrupt",
    -signal.SIGBUS: "corrupt",
}

_forking = multiprocessing.get_context("forkserver")
# Starting one child polls the others, and an exit code can be collected only once.
_polling = threading.Lock()


def preload(module: str) -> None:
    """Have the server import it once for all children. Call before the first file is read."""
    _forking.set_forkserver_preload([module])


def in_child(
    read: Callable[[], _Result],
    seconds: float,
    memory_bytes: int,
    expected: tuple[type[Exception], ...] = (),
) -> _Result:
    """`read` is a `partial` of a function that needs no Django.

    It raises `Unreadable`, or what `read` raised if that is `expected`.
    """
    receiver, sender = _forking.Pipe(duplex=False)
    child = _forking.Process(target=_read, args=(read, memory_bytes, expected, sender), daemon=True)
    with receiver:
        with sender, _polling:
            child.start()
        try:
            if not receiver.poll(seconds):
                child.kill()
                raise Unreadable("too_large")
            result: _Result | Exception = receiver.recv()
        except (EOFError, OSError):
            with _polling:
                child.join()
            if fault := _FAULTS.get(child.exitcode or 0):
                raise Unreadable(fault) from None
            raise ChildProcessError(f"The reader ended with {child.exitcode}") from None
    if isinstance(result, Exception):
        raise result
    return result


def _read(
    read: Callable[[], object],
    memory_bytes: int,
    expected: tuple[type[Exception], ...],
    sender: Connection,
) -> None:
    os.nice(_BEHIND_QUESTIONS)
    # What a library prints may quote the file, so it stays out of the log.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    try:
        result = read()
    except Exception as error:
        result = error if isinstance(error, expected) else as_unreadable(error)
    sender.send(result)
