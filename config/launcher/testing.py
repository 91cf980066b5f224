"""`gyojeong test`: pytest against a throwaway home. tests/conftest.py starts the services."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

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


def run_tests(arguments: list[str]) -> int:
    for name in list(os.environ):
        if name in ("DATABASE_URL", "REDIS_URL") or (
            name.startswith("GYOJEONG_") and name not in _KEPT
        ):
            del os.environ[name]
    measure = "--coverage" in arguments
    arguments = [argument for argument in arguments if argument != "--coverage"]
    with tempfile.TemporaryDirectory(prefix="gyojeong-test-") as scratch:
        home = Home(Path(scratch).resolve() / "home")
        compile_catalogues(home)
        plain = home.environment() | {
            "GYOJEONG_TESTING": "1",
            # Where the tests' own webhook receivers listen.
            "GYOJEONG_WEBHOOK_NETWORKS": "127.0.0.1/32",
            "GYOJEONG_METRICS_TOKEN": secrets.token_hex(16),
            "COVERAGE_FILE": f"{scratch}/coverage",
        }
        # Coverage starts itself in every Python process that sees this: web and workers count too.
        traced = plain | {"COVERAGE_PROCESS_START": str(ROOT / "pyproject.toml")}

        def python(environment: dict[str, str], *command: str) -> int:
            return subprocess.call([sys.executable, "-m", *command], env=environment, cwd=ROOT)

        status = python(traced if measure else plain, "pytest", *arguments)
        if status or not measure:
            return status
        return python(plain, "coverage", "combine", "-q") or python(plain, "coverage", "report")
