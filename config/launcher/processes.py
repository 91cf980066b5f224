"""Child processes that end with their parent, and leftovers of a parent that was killed."""

import contextlib
import ctypes
import os
import pwd
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from config.launcher.errors import StartError
from config.launcher.home import Home

_PR_SET_PDEATHSIG = 1
_STOP_SECONDS = 8
_START_SECONDS = 180


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str]
    stop_signal: signal.Signals = signal.SIGTERM
    account: pwd.struct_passwd | None = None
    folder: Path | None = None


class Process:
    def __init__(self, home: Home, program: Program) -> None:
        self.program = program
        self.log = home.folder("logs") / f"{program.name}.log"
        self._record = home.folder("run") / f"{program.name}.pid"
        self.start()

    def start(self) -> None:
        program, account = self.program, self.program.account
        to_file = program.environment.get("GYOJEONG_LOG_TO") != "stderr"
        with self.log.open("ab") as file:
            log = file if to_file else None
            self._child = subprocess.Popen(
                program.command,
                env=program.environment,
                cwd=program.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                user=account.pw_uid if account else None,
                group=account.pw_gid if account else None,
                extra_groups=[] if account else None,
                start_new_session=True,
                preexec_fn=_ending_with_parent(program.stop_signal),
            )
        self._record.write_text(f"{self.pid} {psutil.Process(self.pid).create_time()}")

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def failure(self) -> StartError:
        ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-20:])
        return StartError(f"{self.program.name} did not start. The end of {self.log}:\n{ending}")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not ready():
            if not self.running or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.1)

    def run_to_end(self) -> None:
        try:
            if self._child.wait():
                raise self.failure()
        finally:
            stop([self])

    def _reap(self, deadline: float) -> None:
        family = _family(self.pid) if self.running else []
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(max(0, deadline - time.monotonic()))
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        _kill(family)
        self._child.wait()
        self._record.unlink(missing_ok=True)


def stop(processes: Sequence[Process]) -> None:
    """Ask them all to stop, then kill whatever has not."""
    for process in processes:
        process._child.send_signal(process.program.stop_signal)
    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        process._reap(deadline)


def end_leftovers(home: Home) -> None:
    """Kill what an earlier start of this home left. The start time guards against a reused id."""
    for record in home.folder("run").glob("*.pid"):
        with contextlib.suppress(psutil.Error, ValueError):
            pid, started = record.read_text().split()
            if abs(psutil.Process(int(pid)).create_time() - float(started)) < 1:
                family = _family(int(pid))
                _kill(family)
                psutil.wait_procs(family, timeout=3)
        record.unlink()


def _family(pid: int) -> list[psutil.Process]:
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def _kill(family: Sequence[psutil.Process]) -> None:
    for member in family:
        with contextlib.suppress(psutil.Error):
            member.kill()


def _ending_with_parent(stop_signal: signal.Signals) -> Callable[[], None] | None:
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(stop_signal))
