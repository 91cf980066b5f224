"""./run itself, on a home of its own."""

import contextlib
import os
import re
import secrets
import signal
import socket
import stat
import subprocess

import httpx
import psutil
import pytest

from config.launcher.bootstrap import ROOT
from config.launcher.home import Home
from tests.support.waiting import PATIENCE, eventually, free_port

pytestmark = pytest.mark.slow


class Instance:
    def __init__(self, folder):
        self.folder, self.home, self.port = folder, Home(folder / "내 학교"), free_port()
        self.server = None

    def environment(self, **extra):
        theirs = ("DATABASE_URL", "REDIS_URL", "GYOJEONG_SECRET_KEY", "GYOJEONG_INFERENCE_SOCKET")
        kept = {name: value for name, value in os.environ.items() if name not in theirs}
        return (
            kept | {"GYOJEONG_HOME": str(self.home.path), "GYOJEONG_PORT": str(self.port)} | extra
        )

    def run(self, *arguments, **extra):
        command = [ROOT / "run", *arguments]
        return subprocess.run(
            command, env=self.environment(**extra), capture_output=True, text=True
        )

    def start(self, **extra):
        log = self.folder / "output"
        with log.open("w") as output:
            self.server = subprocess.Popen(
                [ROOT / "run"], env=self.environment(**extra), stdout=output, stderr=output
            )
        eventually(lambda: "Ctrl+C" in log.read_text() or self.server.poll() is not None)
        assert self.server.poll() is None, log.read_text()
        return log.read_text()

    def family(self):
        return psutil.Process(self.server.pid).children(recursive=True)

    def is_ready(self):
        return httpx.get(f"http://127.0.0.1:{self.port}/readyz", trust_env=False).is_success


@pytest.fixture
def instance(tmp_path):
    instance = Instance(tmp_path)
    yield instance
    if instance.server:
        instance.server.terminate()
        instance.server.wait(PATIENCE)


def test_a_taken_port_is_explained(instance):
    with socket.create_server(("127.0.0.1", instance.port)):
        result = instance.run()
    assert result.returncode == 1 and "GYOJEONG_PORT=" in result.stderr


def test_the_life_of_an_instance(instance):
    """One test, as each start takes a while: production, kill -9, a start with the demo, a stop."""
    assert "Password" not in instance.start(
        GYOJEONG_ENV="production", GYOJEONG_SECRET_KEY=secrets.token_hex(32)
    )
    assert (
        "Known slugs: none" in instance.run("manage", "add_member", "demo", "a@example.com").stderr
    )
    assert "Already running" in instance.run().stderr
    home = instance.home
    private = [home.path, home.path / "secrets.json", *map(home.socket_path, ("postgres", "redis"))]
    assert [stat.S_IMODE(path.stat().st_mode) & 0o077 for path in private] == [0] * 4
    listening = [
        connection.laddr.port
        for process in instance.family()
        for connection in process.net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening == [instance.port]

    for process in [psutil.Process(instance.server.pid), *instance.family()]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    instance.server.wait()
    assert re.search(r"Password: \S{12}", instance.start()) and instance.is_ready()
    assert "Password" not in instance.run("manage", "create_demo").stdout

    family = instance.family()
    instance.server.send_signal(signal.SIGTERM)
    assert instance.server.wait(PATIENCE) == 0
    assert psutil.wait_procs(family, timeout=5)[1] == []
