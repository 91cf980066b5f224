"""A database as the migrations leave it. Running them takes ten times as long as loading a dump."""

import hashlib
import os
import subprocess
from pathlib import Path

from filelock import FileLock

from config.launcher.bootstrap import ROOT
from config.launcher.home import SUPERUSER

_SOURCES = ("apps/*/migrations/*.py", "apps/tenants/isolation.py", "requirements.txt")


def start_migrated(stack):
    """`Stack.start_data`, except that the migrations run only when they have changed."""
    stack.start_services()
    sources = sorted(path for pattern in _SOURCES for path in ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources))
    dump = Path(os.environ["GYOJEONG_TEST_KEPT"]) / f"schema-{digest.hexdigest()[:12]}.dump"
    database = f"--dbname={stack.home.database_url(SUPERUSER)}"
    with FileLock(dump.with_suffix(".lock")):
        if not dump.exists():
            stack.migrate()
            draft = dump.with_suffix(".draft")
            subprocess.run(["pg_dump", "--format=custom", f"--file={draft}", database], check=True)
            draft.rename(dump)
            return
    subprocess.run(["pg_restore", "--single-transaction", database, dump], check=True)
