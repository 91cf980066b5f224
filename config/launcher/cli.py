"""The `gyojeong` command, which ./run hands over to."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from types import FrameType

from filelock import FileLock, Timeout

from config.launcher.errors import StartError
from config.launcher.home import Home
from config.launcher.stack import Stack, check_port, say
from config.launcher.testing import run_tests

USAGE = """\
./run                    start everything, until Ctrl+C
./run test [OPTIONS]     run the tests against throwaway services (pytest's options, --coverage)
./run manage COMMAND     run a management command against the same data
./run exec PROGRAM       run a development tool, such as ruff, from the private runtime"""

# Management commands that need more than the database as the app's role.
_AS_OWNER = {"migrate"}
_WITH_WORKERS = {"load_documents", "reindex", "shell"}


def _lock(home: Home, name: str) -> FileLock:
    return FileLock(home.folder("run") / f"{name}.lock")


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(timeout=0):
            return False
    except Timeout:
        return True


@contextlib.contextmanager
def _turn(home: Home) -> Iterator[bool]:
    """Yield True while holding the home's services, or False if a running server holds them."""
    services = _lock(home, "services")
    while True:
        try:
            held = services.acquire(timeout=0)
        except Timeout:
            if _is_held(_lock(home, "serving")):
                yield False
                return
            time.sleep(0.2)
        else:
            with held:
                yield True
            return


def _port() -> int:
    text = os.environ.get("GYOJEONG_PORT") or "8000"
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise StartError(f"GYOJEONG_PORT must be a number from 1 to 65535, not {text!r}.")
    return int(text)


def up(home: Home) -> int:
    host, port = os.environ.get("GYOJEONG_HOST") or "127.0.0.1", _port()
    address = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
    with _turn(home) as ours:
        if not ours:
            raise StartError(
                f"Already running from {home.path}. Set GYOJEONG_HOME for a second one."
            )
        check_port(host, port)
        with Stack(home) as stack:
            say("Starting PostgreSQL and Redis")
            stack.start_data()
            say("Starting the models, the workers and the web server")
            stack.start_inference()
            stack.start_workers()
            stack.start_web(host, port)
            if os.environ.get("GYOJEONG_ENV") != "production":
                _create_demo_once(stack)
            stack.wait_for_inference()
            with _lock(home, "serving"):
                stack.wait_until_ready(address)
                print(f"\nGyojeong is ready: {address}\nLogs: {home.path / 'logs'}", flush=True)
                print("Press Ctrl+C to stop.", flush=True)
                stack.supervise()
    return 0


def _create_demo_once(stack: Stack) -> None:
    done = stack.home.path / "demo-created"
    if not done.exists() and stack.manage(["create_demo"]) == 0:
        done.touch()


def manage(home: Home, arguments: list[str]) -> int:
    command = arguments[0] if arguments else "help"
    with _turn(home) as ours, Stack(home) as stack:
        if ours:
            stack.start_data()
            if command in _WITH_WORKERS:
                stack.start_inference()
                stack.start_workers()
                stack.wait_for_inference()
        return stack.manage(arguments, as_owner=command in _AS_OWNER)


def _interrupt(number: int, frame: FrameType | None) -> None:
    # A second signal must not cut the orderly stop short.
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, signal.SIG_IGN)
    raise KeyboardInterrupt


def _dispatch(command: str, arguments: list[str]) -> int:
    home = Home.from_environment()
    match command, arguments:
        case "up", []:
            return up(home)
        case "manage", _:
            return manage(home, arguments)
        case "test", _:
            return run_tests(arguments)
        case "exec", [program, *_]:
            os.execvpe(program, arguments, home.environment())
    print(USAGE)
    return 0 if command in ("help", "-h", "--help") else 2


def main() -> None:
    command, *arguments = sys.argv[1:] or ["up"]
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _interrupt)
    try:
        sys.exit(_dispatch(command, arguments))
    except StartError as error:
        sys.exit(f"\n{error}")
    except OSError as error:
        sys.exit(f"\n{error}\nCheck that GYOJEONG_HOME is a folder that you can write to.")
    except KeyboardInterrupt:
        say("Stopped")
        sys.exit(0 if command == "up" else 130)


if __name__ == "__main__":
    main()
