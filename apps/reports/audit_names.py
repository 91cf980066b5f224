"""What the audit log calls reports."""

import uuid
from collections.abc import Collection, Iterator

from apps.reports.access import readable_reports
from apps.tenants.actors import Actor


def names(actor: Actor, ids: Collection[uuid.UUID]) -> Iterator[tuple[uuid.UUID, str]]:
    yield from readable_reports(actor).filter(id__in=ids).values_list("id", "title")
