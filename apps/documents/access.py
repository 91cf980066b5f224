"""What an actor may read. Every page, route and search starts from these."""

from django.db.models import Q, QuerySet

from apps.documents.models import Chunk, Collection, CollectionReader, Document, Version
from apps.tenants.actors import Actor
from apps.tenants.roles import Audience, Scope

_NARROWING = [Audience.PUBLIC, Audience.STUDENTS, Audience.STAFF]
SEARCHABLE = (Version.Status.SEARCHABLE, Version.Status.READY)


def readable_collections(actor: Actor) -> QuerySet[Collection]:
    allowed = Q(audience__in=_NARROWING[: _NARROWING.index(actor.audience) + 1])
    if actor.membership:
        naming = CollectionReader.objects.filter(member=actor.membership).values("collection")
        allowed |= Q(audience=Audience.NAMED, id__in=naming)
    return Collection.objects.filter(allowed)


def listed_collections(actor: Actor) -> QuerySet[Collection]:
    """Admins see that every collection exists, so that one whose named people left can be reopened."""
    return Collection.objects.all() if actor.can(Scope.MANAGE) else readable_collections(actor)


def readable_documents(actor: Actor) -> QuerySet[Document]:
    return Document.objects.filter(collection__in=readable_collections(actor))


def readable_chunks(actor: Actor) -> QuerySet[Chunk]:
    return Chunk.objects.filter(version__document__collection__in=readable_collections(actor))


def versions_in_force(actor: Actor) -> QuerySet[Version]:
    return Version.objects.filter(
        document__collection__in=readable_collections(actor), status__in=SEARCHABLE
    )
