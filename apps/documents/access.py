"""What an actor may read. Every page, route and search starts from these."""

import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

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


def versions_in_force(actor: Actor, on: datetime.date | None = None) -> QuerySet[Version]:
    """One version of each document. The date alone decides, so no job has to switch them over."""
    today = timezone.localdate()
    day = on or today
    begun = Version.objects.filter(
        status__in=SEARCHABLE, starts_on__lte=day if actor.is_staff else min(day, today)
    )
    later = begun.filter(
        Q(starts_on__gt=OuterRef("starts_on"))
        | Q(starts_on=OuterRef("starts_on"), number__gt=OuterRef("number")),
        document=OuterRef("document"),
    )
    return begun.filter(~Exists(later), document__collection__in=readable_collections(actor))
