"""What the audit log calls the glossary's entries and amendments."""

import uuid
from collections.abc import Collection, Iterator

from apps.search.amendments.standing import readable_amendments
from apps.search.models import GlossaryEntry
from apps.tenants.actors import Actor


def names(actor: Actor, ids: Collection[uuid.UUID]) -> Iterator[tuple[uuid.UUID, str]]:
    yield from GlossaryEntry.objects.filter(id__in=ids).values_list("id", "everyday")
    yield from readable_amendments(actor).filter(id__in=ids).values_list("id", "subject")
