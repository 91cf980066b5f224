"""Back up and restore the whole installation. Both run as the tables' owner."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from apps.operations import archives, sealing, tables
from apps.operations.archives import BadArchive
from apps.operations.exporting import snapshot
from apps.tenants.models import Organization, User

KIND = "backup"
_DUMP = "database.dump"
_OUR_FUNCTIONS = r"SELECT oid::regprocedure::text FROM pg_proc WHERE proname LIKE 'gyojeong\_%'"


def back_up(path: Path) -> list[str]:
    """Safe while the service runs. Returns the files that rows name but the storage has lost."""
    with (
        archives.new_private_file(path) as file,
        sealing.sealed(file) if settings.PRODUCTION else contextlib.nullcontext(file) as target,
        archives.writing(target) as archive,
    ):
        # Not beside the backup, in a folder that may be shared or copied elsewhere.
        with tempfile.NamedTemporaryFile(dir=settings.HOME) as dump:
            with snapshot(), connection.cursor() as cursor:
                cursor.execute("SELECT pg_export_snapshot()")
                _run("pg_dump", ["--format=custom", f"--snapshot={cursor.fetchone()[0]}"], dump)
                files = tables.recorded_files(tables.tenant_tables())
            archive.write(dump.name, _DUMP, zipfile.ZIP_STORED)
        missing = archives.write_files(archive, files)
        archives.write_manifest(
            archive,
            KIND,
            made_at=timezone.now(),
            migrations=sorted(MigrationRecorder(connection).applied_migrations()),
            missing_files=missing,
            # Private links are signed with it. In production the operator keeps it apart.
            secret_key=None if settings.PRODUCTION else settings.SECRET_KEY,
        )
    return missing


def restore(path: Path) -> None:
    has_schema = Organization._meta.db_table in connection.introspection.table_names()
    if has_schema and (Organization.objects.exists() or User.objects.exists()):
        raise BadArchive("This instance holds data. Restore into a new GYOJEONG_HOME or database.")
    with (
        sealing.unsealed(path) as plain,
        archives.reading(path, KIND, plain) as (archive, manifest),
    ):
        known = MigrationLoader(None).disk_migrations
        if any(tuple(migration) not in known for migration in manifest["migrations"]):
            raise BadArchive(f"{path} was made by a later release. Upgrade first.")
        # Files first: until the database is restored, the command can simply be repeated.
        for name in archives.file_names(archive):
            archives.store_file(archive, name, name)
        with tempfile.NamedTemporaryFile(dir=settings.HOME) as dump, archive.open(_DUMP) as packed:
            shutil.copyfileobj(packed, dump)
            dump.flush()
            _drop_empty_schema()
            # Owners and grants are this installation's own; `migrate` grants again.
            options = ["--no-owner", "--no-acl", "--no-comments", "--single-transaction"]
            _run(
                "pg_restore", [*options, f"--dbname={connection.settings_dict['NAME']}", dump.name]
            )
    call_command("migrate", verbosity=0)
    # Redis may hold answers that were cached after the backup was made.
    cache.clear()
    (settings.HOME / "demo-created").touch()
    if secret := manifest["secret_key"]:
        kept = settings.HOME / "restored-secret-key"
        kept.touch(mode=0o600)
        kept.write_text(secret)


@transaction.atomic
def _drop_empty_schema() -> None:
    names = connection.introspection.django_table_names(only_existing=True, include_views=False)
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {', '.join([*names, 'django_migrations'])} CASCADE")
        cursor.execute(_OUR_FUNCTIONS)
        for (function,) in cursor.fetchall():
            cursor.execute(f"DROP FUNCTION {function}")


def _run(program: str, options: list[str], output: IO[bytes] | None = None) -> None:
    """The password goes in the environment, as every user of the machine can read arguments."""
    database = connection.settings_dict
    given = {f"PG{name}": database[name] for name in ("HOST", "PORT", "USER", "PASSWORD")}
    given["PGDATABASE"] = database["NAME"]
    given |= {f"PG{name.upper()}": v for name, v in database["OPTIONS"].items() if "ssl" in name}
    environment = os.environ | {name: str(value) for name, value in given.items() if value}
    ended = subprocess.run(
        [program, *options], env=environment, stdout=output, stderr=subprocess.PIPE, text=True
    )
    if ended.returncode:
        raise BadArchive(f"{program} failed: {ended.stderr.strip()}")
