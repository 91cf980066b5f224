"""What the audit log calls exam sets and papers."""

import uuid
from collections.abc import Collection, Iterator

from apps.exams.access import own_imports, own_papers, readable_sets
from apps.tenants.actors import Actor


def names(actor: Actor, ids: Collection[uuid.UUID]) -> Iterator[tuple[uuid.UUID, str]]:
    yield from readable_sets(actor).filter(id__in=ids).values_list("id", "title")
    yield from own_papers(actor).filter(id__in=ids).values_list("id", "title")
    yield from own_imports(actor).filter(id__in=ids).values_list("id", "filename")
