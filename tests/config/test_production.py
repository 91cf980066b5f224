import os
import secrets
import subprocess
import sys

import pytest

from config.launcher.bootstrap import ROOT
from config.launcher.home import APP_ROLE, OWNER_ROLE, SUPERUSER
from config.safeguards import role_problem

PRODUCTION = {"GYOJEONG_ENV": "production", "GYOJEONG_SECRET_KEY": secrets.token_hex(32)}


def run(*command, **changes):
    environment = os.environ | PRODUCTION | changes
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_deployment_checks_pass(database):
    checked = run(sys.executable, "manage.py", "check", "--deploy", "--fail-level=WARNING")
    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GYOJEONG_SECRET_KEY", ""),
        ("GYOJEONG_SECRET_KEY", "x" * 60),
        ("GYOJEONG_ENV", "prod"),
        ("GYOJEONG_BASE_URL", "ask.example.org"),
        ("GYOJEONG_SMTP_PORT", "mail"),
        ("GYOJEONG_WEBHOOK_NETWORKS", "office"),
    ],
)
def test_a_missing_secret_or_a_wrong_setting_is_named(name, value):
    loaded = run(sys.executable, "-c", "import config.settings", **{name: value})
    assert loaded.returncode == 1 and name in loaded.stderr.splitlines()[-1]


def test_the_launcher_makes_up_no_secret_in_production(tmp_path):
    started = run(ROOT / "run", GYOJEONG_SECRET_KEY="", GYOJEONG_HOME=str(tmp_path))
    assert started.returncode == 1 and "openssl rand" in started.stderr


def test_only_the_apps_role_may_serve(stack, database):
    roles = (APP_ROLE, OWNER_ROLE, SUPERUSER)
    assert [bool(role_problem(stack.home.database_url(role))) for role in roles] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize("server", ["config.asgi", "worker.app"])
def test_a_server_refuses_a_role_that_bypasses_the_policies(stack, database, server):
    started = run(
        sys.executable, "-c", f"import {server}", DATABASE_URL=stack.home.database_url(OWNER_ROLE)
    )
    assert started.returncode == 1 and "row-level security" in started.stderr


def test_production_never_writes_mail_to_disk():
    shown = run(sys.executable, "-c", "from config.settings import *; print(EMAIL_BACKEND)")
    assert ".smtp." in shown.stdout
