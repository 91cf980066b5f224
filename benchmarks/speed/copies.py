"""Fill schools with copies of an indexed library, row by row: embedding it again would take an hour."""

import uuid

import numpy as np
import psycopg
from django.db import models

from apps.documents.models import Chunk, Collection, Document, Version
from apps.jobs.models import Stream
from apps.search.models import Entry, Posting, Segment
from apps.search.postings import OCCURRENCE

_TABLES: list[type[models.Model]] = [Collection, Stream, Document, Version, Chunk, Segment, Entry]
# Each copy's integer ids lie in a range of their own, far above those that sequences give.
_RANGE = 2**32


class Copier:
    def __init__(self, owner: psycopg.Connection, source: uuid.UUID) -> None:
        self._database, self._source = owner, source
        query = (
            "SELECT segment_id, term, occurrences FROM search_posting WHERE organization_id = %s"
        )
        self._postings = owner.execute(query, [source]).fetchall()

    def copy(self, target: uuid.UUID, number: int) -> None:
        """`number` must differ from one copy to the next."""
        for table in _TABLES:
            fields = table._meta.local_fields
            name, columns = table._meta.db_table, ", ".join(f'"{f.column}"' for f in fields)
            values = ", ".join(_copied(field, target, number) for field in fields)
            self._database.execute(
                f"INSERT INTO {name} ({columns}) SELECT {values} FROM {name} WHERE organization_id = %s",
                [self._source],
            )
        columns = "organization_id, segment_id, term, occurrences"
        with self._database.cursor().copy(
            f"COPY {Posting._meta.db_table} ({columns}) FROM STDIN"
        ) as rows:
            for segment, term, packed in self._postings:
                found = np.frombuffer(packed, OCCURRENCE).copy()
                found["entry"] += number * _RANGE
                rows.write_row([target, segment + number * _RANGE, term, found.tobytes()])
        self._database.commit()


def _copied(field: "models.Field[object, object]", target: uuid.UUID, number: int) -> str:
    if field.name == "organization":
        return f"'{target}'::uuid"
    if field.name == "is_default":
        return "false"
    if not (field.primary_key or field.related_model in _TABLES):
        return "NULL" if field.is_relation else f'"{field.column}"'
    key = field.target_field if isinstance(field, models.ForeignKey) else field
    if isinstance(key, models.UUIDField):
        return f"md5({field.column}::text || {number})::uuid"
    return f"{field.column} + {number * _RANGE}"
