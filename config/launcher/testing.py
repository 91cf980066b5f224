"""`gyojeong test`: pytest against a throwaway home. tests/conftest.py starts the services."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from config.launcher.bootstrap import ROOT
from config.launcher.catalogues import compile_catalogues
from config.launcher.home import Home

# Where things are installed. Every other setting could point the tests at real data or a provider.
_KEPT = {
    "GYOJEONG_CACHE",
    "GYOJEONG_MODEL_CACHE",
    "GYOJEONG_CHROMIUM",
    "GYOJEONG_SCREENSHOTS",
    "GYOJEONG_LOG_ERROR_TEXT",
}
# With --parallel these run beside the rest, in a home of their own. They take about as long.
_FIRST_HALF = [
    f"tests/{name}" for name in ("config", "faults", "operations", "partners", "tenants")
]


def run_tests(arguments: list[str]) -> int:
    for name in list(os.environ):
        if name in ("DATABASE_URL", "REDIS_URL") or (
            name.startswith("GYOJEONG_") and name not in _KEPT
        ):
            del os.environ[name]
    own = {"--coverage", "--parallel"}
    options = [argument for argument in arguments if argument not in own]
    halves = [_FIRST_HALF, [f"--ignore={folder}" for folder in _FIRST_HALF]]
    with tempfile.TemporaryDirectory(prefix="gyojeong-test-") as name:
        scratch = Path(name).resolve()
        os.environ["COVERAGE_FILE"] = str(scratch / "coverage")
        # Coverage starts itself in every Python process that sees this: web and workers count too.
        tracing = {"COVERAGE_PROCESS_START": str(ROOT / "pyproject.toml")}
        extra = tracing if "--coverage" in arguments else {}
        parts = halves if "--parallel" in arguments else [[]]
        status = _run_together(scratch, [[*options, *part] for part in parts], extra)
        if status or not extra:
            return status
        return _python("coverage", "combine", "-q").wait() or _python("coverage", "report").wait()


def _run_together(scratch: Path, selections: list[list[str]], extra: dict[str, str]) -> int:
    """The first run prints as it goes, and the others once it has ended."""
    runs = []
    with (scratch / "output").open("w+") as later:
        try:
            for number, selection in enumerate(selections):
                environment = _environment(Home(scratch / f"home-{number}")) | extra
                output = later if number else None
                runs.append(_python("pytest", *selection, env=environment, stdout=output))
            statuses = [run.wait() for run in runs]
        finally:
            for run in runs:
                run.send_signal(signal.SIGINT)
                run.wait()
        later.seek(0)
        print(later.read(), end="", flush=True)
    return next(filter(None, statuses), 0)


def _environment(home: Home) -> dict[str, str]:
    compile_catalogues(home)
    return home.environment() | {
        "GYOJEONG_TESTING": "1",
        # Where the tests' own webhook receivers listen.
        "GYOJEONG_WEBHOOK_NETWORKS": "127.0.0.1/32",
        "GYOJEONG_METRICS_TOKEN": secrets.token_hex(16),
    }


def _python(*command: str, **options: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, "-m", *command], cwd=ROOT, **options)
