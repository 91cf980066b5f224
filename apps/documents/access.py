"""What an actor may read. Every page, route and search starts from these."""

import datetime
import uuid

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

from apps.documents.models import Chunk, Collection, CollectionReader, Document, Version
from apps.tenants.actors import Actor
from apps.tenants.refusals import Forbidden, one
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
    documents = Document.objects.filter(collection__in=readable_collections(actor))
    if actor.is_staff:
        return documents
    return documents.filter(id__in=versions_in_force(actor).values("document"))


def _released() -> QuerySet[Version]:
    """What people other than staff may see: read, in effect, and free or cleared of personal data."""
    return Version.objects.filter(
        Q(personal_data=[]) | Q(personal_data_cleared=True),
        status__in=SEARCHABLE,
        starts_on__lte=timezone.localdate(),
    )


def readable_versions(actor: Actor) -> QuerySet[Version]:
    """Those whose chunks a citation may open, replaced ones included."""
    versions = Version.objects.all() if actor.is_staff else _released()
    return versions.filter(document__collection__in=readable_collections(actor))


def browsable_versions(actor: Actor) -> QuerySet[Version]:
    """Those that may be listed and read whole. An edition is often made to take something out."""
    return readable_versions(actor) if actor.is_staff else versions_in_force(actor)


def readable_chunks(actor: Actor) -> QuerySet[Chunk]:
    return Chunk.objects.filter(version__in=readable_versions(actor))


def version_shown(actor: Actor, document_id: uuid.UUID, number: int | None = None) -> Version:
    """The version of this number. Without one, the version in force, or else the last upload."""
    versions = browsable_versions(actor).filter(document=document_id).order_by("-number")
    if number is not None:
        return one(versions, number=number)
    return versions_in_force(actor).filter(document=document_id).first() or one(versions)


def version_and_earlier(actor: Actor, version_id: uuid.UUID) -> tuple[Version, Version | None]:
    """For comparing the two, which only staff may."""
    if not actor.is_staff:
        raise Forbidden
    versions = readable_versions(actor).filter(status__in=SEARCHABLE)
    version = one(versions, id=version_id)
    return version, version.predecessor()


def may_download(actor: Actor, version: Version) -> bool:
    """What was not read, such as a hidden sheet, was neither shown to staff nor checked."""
    return actor.is_staff or not version.has_unread_parts


def versions_in_force(actor: Actor, on: datetime.date | None = None) -> QuerySet[Version]:
    """One version of each document. The date alone decides, so no job has to switch them over."""
    if on and not actor.is_staff:
        raise Forbidden
    day = on or timezone.localdate()
    return readable_versions(actor).filter(
        ~Exists(replacing_versions(day)), status__in=SEARCHABLE, starts_on__lte=day
    )


def replacing_versions(day: datetime.date) -> QuerySet[Version]:
    """A subquery for those that have replaced the outer version by that day."""
    begun = Version.objects.filter(status__in=SEARCHABLE, starts_on__lte=day)
    # A withheld edition still replaces the old one: no answer is better than last year's.
    return begun.filter(
        Q(starts_on__gt=OuterRef("starts_on"))
        | Q(starts_on=OuterRef("starts_on"), number__gt=OuterRef("number")),
        document=OuterRef("document"),
    )


def with_versions(actor: Actor) -> QuerySet[Document]:
    """Readable documents whose `latest` knows only the versions that this actor may see."""
    return readable_documents(actor).prefetch_related(
        Prefetch("versions", browsable_versions(actor))
    )
