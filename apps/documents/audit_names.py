"""What the audit log calls documents and collections."""

import uuid
from collections.abc import Collection, Iterator

from apps.documents.access import listed_collections, readable_chunks, readable_documents
from apps.tenants.actors import Actor


def names(actor: Actor, ids: Collection[uuid.UUID]) -> Iterator[tuple[uuid.UUID, str]]:
    yield from readable_documents(actor).filter(id__in=ids).values_list("id", "title")
    yield from listed_collections(actor).filter(id__in=ids).values_list("id", "name")
    yield from (
        readable_chunks(actor).filter(id__in=ids).values_list("id", "version__document__title")
    )
