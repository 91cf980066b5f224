"""The instance's own PostgreSQL, reachable only through a private socket with a password."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psycopg

from config.launcher.errors import StartError
from config.launcher.home import SUPERUSER, Home
from config.launcher.processes import Process, Program

_ACCOUNT = "gyojeong"
_OPTIONS = {
    "listen_addresses": "",
    "unix_socket_permissions": "0700",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "jit": "off",
    # A failed statement would otherwise put the text of a question into the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def program_path(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise StartError(f"{name} is not installed. Start with ./run, which installs it.")


def _account() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root, so root runs it under a system account of its own."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam(_ACCOUNT)
    except KeyError:
        if useradd := shutil.which("useradd", path=f"{os.defpath}:/usr/sbin:/sbin"):
            options = ["--system", "--no-create-home", "--shell", "/bin/false"]
            subprocess.run([useradd, *options, _ACCOUNT], check=False)
    try:
        return pwd.getpwnam(_ACCOUNT)
    except KeyError:
        raise StartError(
            f"Create a system account named {_ACCOUNT}, or start as a normal user."
        ) from None


def _program(
    name: str, options: list[str], data: Path, account: pwd.struct_passwd | None
) -> Program:
    # The account cannot walk down into a home that is closed to all but root, but it can keep
    # the working folder that it was started in.
    location = "/proc/self/cwd" if account and sys.platform == "linux" else str(data)
    command = [program_path(name), "-D", location, *options]
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
    return Program(name, command, environment, signal.SIGINT, account, data)


def _hand_over(path: Path, account: pwd.struct_passwd | None) -> None:
    if account and path.stat().st_uid != account.pw_uid:
        for item in (*path.rglob("*"), path):
            os.chown(item, account.pw_uid, account.pw_gid, follow_symlinks=False)


def _initialise(home: Home, sockets: Path, account: pwd.struct_passwd | None) -> None:
    """Build the cluster beside its final place, so that an interruption leaves no half of one."""
    shutil.rmtree(home.path / "postgres.new", ignore_errors=True)
    draft, password = home.folder("postgres.new"), sockets / "password"
    password.write_text(home.secrets[SUPERUSER])
    _hand_over(draft, account)
    _hand_over(password, account)
    options = [f"--username={SUPERUSER}", f"--pwfile={password}", "--auth=scram-sha-256"]
    options += [
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
    ]
    try:
        Process(home, _program("initdb", options, draft, account)).run_to_end()
    finally:
        password.unlink()
    draft.rename(home.path / "postgres")


def start(home: Home) -> Process:
    account = _account()
    sockets = home.make_socket_folder("postgres", account.pw_uid if account else None)
    _hand_over(sockets, account)
    data = home.path / "postgres"
    if not data.exists():
        _initialise(home, sockets, account)
    _hand_over(data, account)
    # The caller holds the home's lock and has ended leftovers, so these can only be stale. They
    # would stop the start if another process has since taken the recorded id.
    for stale in (data / "postmaster.pid", *sockets.glob(".s.PGSQL.*")):
        stale.unlink(missing_ok=True)
    settings = _OPTIONS | {"unix_socket_directories": str(sockets)}
    options = [f"--{name}={value}" for name, value in settings.items()]
    return Process(home, _program("postgres", options, data, account))


def accepts_connections(home: Home) -> bool:
    try:
        psycopg.connect(home.database_url(SUPERUSER, "postgres")).close()
    except psycopg.OperationalError:
        return False
    return True
