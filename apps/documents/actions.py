"""Add, change and delete documents."""

import functools
import hashlib
import uuid
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import transaction

from apps.documents import problems
from apps.documents.access import readable_collections, readable_documents
from apps.documents.collections import default_collection
from apps.documents.models import Document, Version
from apps.jobs.lanes import Lane
from apps.jobs.models import Stream
from apps.jobs.queue import enqueue
from apps.language.text import one_line
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, TooLarge, one
from apps.tenants.roles import Scope

_LONGEST_NAME = 255


def upload_document(
    actor: Actor,
    file: File[Any],
    collection_id: uuid.UUID | None = None,
    metadata: dict[str, str] | None = None,
) -> Document:
    actor.require(Scope.WRITE_DOCUMENTS)
    if not file.size:
        raise Refusal(**problems.described("empty"), status=400)
    if file.size > settings.MAX_UPLOAD_BYTES:
        raise TooLarge(settings.MAX_UPLOAD_BYTES)
    collection = (
        one(readable_collections(actor), id=collection_id)
        if collection_id
        else default_collection()
    )
    version = _store(file)
    try:
        with transaction.atomic():
            stream = Stream.objects.create(scope=Scope.WRITE_DOCUMENTS)
            version.document = Document.objects.create(
                id=stream.id,
                stream=stream,
                collection=collection,
                title=version.filename,
                metadata=metadata or {},
            )
            version.save()
            audit.record(actor, "document.uploaded", version.document.id)
            enqueue("documents.read", version.id, Lane.READING, stream_id=stream.id)
    except BaseException:
        version.file.delete(save=False)
        raise
    return version.document


def _store(file: File[Any]) -> Version:
    """Save the bytes, outside any transaction, and return their unsaved version."""
    digest = hashlib.sha256()
    for part in file.chunks():
        digest.update(part)
    filename = one_line(file.name or "").rpartition("/")[2][-_LONGEST_NAME:] or "file"
    version = Version(filename=filename, size=file.size, sha256=digest.hexdigest())
    version.file.save("file", file, save=False)
    return version


@transaction.atomic
def change_document(
    actor: Actor,
    document_id: uuid.UUID,
    collection_id: uuid.UUID | None = None,
    metadata: dict[str, str] | None = None,
) -> Document:
    actor.require(Scope.WRITE_DOCUMENTS)
    document = one(readable_documents(actor).select_for_update(no_key=True), id=document_id)
    if collection_id:
        document.collection = one(readable_collections(actor), id=collection_id)
    if metadata is not None:
        document.metadata = metadata
    document.save()
    audit.record(actor, "document.changed", document.id, collection=str(document.collection_id))
    return document


@transaction.atomic
def delete_document(actor: Actor, document_id: uuid.UUID) -> None:
    """Its chunks, index and jobs go in the same transaction; its files follow the commit."""
    actor.require(Scope.WRITE_DOCUMENTS)
    stream = one(readable_documents(actor), id=document_id).stream
    # Jobs first, as a worker locks them first: this waits out a write that is under way.
    list(stream.jobs.select_for_update())
    document = one(Document.objects.select_for_update(), id=document_id)
    for version in document.versions.all():
        transaction.on_commit(functools.partial(version.file.delete, save=False), robust=True)
    stream.delete()
    audit.record(actor, "document.deleted", document_id)
