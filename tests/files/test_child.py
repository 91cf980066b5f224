import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest

from apps.documents.parsers.child import read_in_child
from apps.files.child import in_child
from apps.files.unreadable import Unreadable

MEMORY = 1024**3


def run(function, *arguments, seconds=60, expected=()):
    return in_child(partial(function, *arguments), seconds, MEMORY, expected)


def test_a_reader_that_hangs_is_ended(tmp_path):
    os.mkfifo(tmp_path / "endless")
    server = psutil.Process(run(os.getppid))
    with pytest.raises(Unreadable, match="too_large"):
        read_in_child(tmp_path / "endless", "학칙.md", seconds=0.2)
    assert psutil.wait_procs(server.children(), timeout=60)[1] == []


def test_a_reader_that_swells_fails_its_own_file():
    with pytest.raises(Unreadable, match="too_large"):
        run(bytearray, 2 * MEMORY)
    assert run(len, "학칙") == 2


def test_each_of_many_crashes_at_once_is_named():
    def fault(number):
        with pytest.raises(Unreadable) as raised:
            run(signal.raise_signal, number)
        return raised.value.code

    with ThreadPoolExecutor(4) as pool:
        faults = list(pool.map(fault, [signal.SIGKILL, signal.SIGSEGV] * 8))
    assert faults == ["too_large", "corrupt"] * 8


def test_a_reader_stopped_from_outside_does_not_blame_the_file():
    with pytest.raises(ChildProcessError):
        run(signal.raise_signal, signal.SIGTERM)


def test_an_expected_error_comes_back_as_it_is():
    with pytest.raises(ValueError, match="duration"):
        run(int, "duration", expected=(ValueError,))


def test_nothing_of_one_file_is_left_for_the_next(tmp_path):
    run(os.chdir, tmp_path)
    assert run(Path.cwd) == Path.cwd()


def test_reading_goes_on_after_the_server_is_killed():
    server = psutil.Process(run(os.getppid))
    server.kill()
    while server.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    assert run(os.getppid) != server.pid


def test_the_server_has_the_usual_parsers_ready():
    assert run(eval, "'apps.documents.parsers.pdf.layout' in __import__('sys').modules")
