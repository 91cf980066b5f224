"""Write everything of one organisation to an archive that `importing` reads."""

import contextlib
import json
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from django.db import connection, models, transaction
from django.forms import model_to_dict
from django.utils import timezone

from apps.answers.models import Answer
from apps.jobs.models import Job, Step
from apps.operations import archives, tables
from apps.tenants.models import Membership, Organization

KIND = "export"
_ROWS_AT_ONCE = 500
# A job with no stream is this installation's own housekeeping, such as this very export.
_WANTED: dict[tables.Table, str] = {
    Job: "stream_id IS NOT NULL",
    Step: "job_id IN (SELECT id FROM jobs_job WHERE stream_id IS NOT NULL)",
}


@contextlib.contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same moment, while others go on writing."""
    with transaction.atomic(durable=True):
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def write_export(organization: Organization, target: IO[bytes]) -> bool:
    """Call in its scope, outside any transaction. Returns whether a question in it discloses harm."""
    with archives.writing(target) as archive:
        with snapshot():
            counts = {t._meta.label: _write_table(archive, t) for t in tables.exported_tables()}
            files = tables.recorded_files(tables.exported_tables())
            is_sensitive = has_sensitive_questions()
            # No passwords: an account can belong to other schools too.
            people = [
                {"id": member.user_id, "email": member.user.email, "name": member.user.name}
                for member in Membership.objects.select_related("user")
            ]
        archives.write_manifest(
            archive,
            KIND,
            made_at=timezone.now(),
            organization={"id": organization.id} | model_to_dict(organization, exclude=["plan"]),
            people=people,
            tables=counts,
            missing_files=archives.write_files(archive, files),
        )
    return is_sensitive


def has_sensitive_questions() -> bool:
    return Answer.objects.filter(is_sensitive=True).exists()


def _write_table(archive: zipfile.ZipFile, table: tables.Table) -> int:
    emptied: dict[str, Any] = {}
    for field in table._meta.local_fields:
        related = field.related_model
        if tables.label_of(field) in tables.SECRET_FIELDS:
            emptied[field.column] = None if field.null else ""
        elif isinstance(related, type) and tables.is_left_out(related):
            emptied[field.column] = None
    count = 0
    with archive.open(f"tables/{table._meta.label}.jsonl", "w", force_zip64=True) as lines:
        for row in _rows(table):
            lines.write(json.dumps(row | emptied, ensure_ascii=False).encode() + b"\n")
            count += 1
    return count


def _rows(table: tables.Table) -> Iterator[dict[str, Any]]:
    """As PostgreSQL itself puts them in JSON, which it can read back for every type of column."""
    holds_files = any(isinstance(field, models.BinaryField) for field in table._meta.local_fields)
    at_once = 1 if holds_files else _ROWS_AT_ONCE
    with connection.cursor() as cursor:
        cursor.execute(
            f"DECLARE exported CURSOR FOR SELECT to_json(row)::text FROM {table._meta.db_table} row "
            f"WHERE {_WANTED.get(table, 'true')}"
        )
        while True:
            cursor.execute(f"FETCH {at_once} FROM exported")
            if not (rows := cursor.fetchall()):
                break
            yield from (json.loads(text) for (text,) in rows)
        cursor.execute("CLOSE exported")
