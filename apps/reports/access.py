"""Who may read a report: its author and reviewers, as long as they can read all of its sources."""

import uuid
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.documents.access import readable_collections
from apps.documents.models import Collection, Document
from apps.language.llm.configuration import is_configured
from apps.reports.models import Report, ReportSource
from apps.tenants.actors import Actor
from apps.tenants.roles import Scope


def _own(actor: Actor) -> Q:
    if actor.membership:
        return Q(member=actor.membership)
    return Q(key=actor.key) if actor.key else Q(member=None, key=None)


def readable_reports(actor: Actor) -> QuerySet[Report]:
    """A draft that someone had audited is theirs alone, and is never reviewed."""
    collections = readable_collections(actor)
    sources = ReportSource.objects.filter(report=OuterRef("id"))
    still_open = Q(document__collection__in=collections) | Q(
        document=None, collection__in=collections
    )
    gone = Q(document=None, collection=None)
    allowed = _own(actor) & Q(~Exists(sources.exclude(still_open | gone)))
    if actor.can(Scope.REVIEW):
        allowed |= ~Q(kind=Report.Kind.AUDIT) & Q(~Exists(sources.exclude(still_open)))
    return Report.objects.filter(allowed).defer("upload")


def own_reports(actor: Actor) -> QuerySet[Report]:
    return readable_reports(actor).filter(_own(actor))


def is_author(actor: Actor, report: Report) -> bool:
    ids = (actor.membership and actor.membership.id, actor.key and actor.key.id)
    return (report.member_id, report.key_id) == ids


def shows_work(actor: Actor, report: Report) -> bool:
    """Whether its text and claims may be shown, or must wait for a reviewer."""
    if actor.can(Scope.REVIEW) or report.kind == Report.Kind.AUDIT:
        return True
    if report.status == Report.Status.HELD or report.is_withheld:
        return False
    has_ended = report.is_graded or report.status == Report.Status.CHOOSING
    return has_ended or report.revision > 1 or not actor.organization.holds(flagged=True)


def author_of(report: Report) -> Actor:
    """As they stand now, so that someone who has lost access meanwhile reads nothing more."""
    if report.member:
        return Actor.of_member(report.member)
    return Actor.of_key(report.key) if report.key else Actor.operator(report.organization)


def can_write(actor: Actor) -> bool:
    return is_configured() and actor.organization.uses_writing_model


def writable_collections(actor: Actor, only: uuid.UUID | None = None) -> QuerySet[Collection]:
    """Those whose text may go to the writing model."""
    allowed = readable_collections(actor).filter(allows_writing_model=True)
    return allowed.filter(id=only) if only else allowed


def note_sources(report_id: uuid.UUID, document_ids: Iterable[str]) -> None:
    """Call before anything from these documents is stored with the report."""
    documents = Document.objects.filter(id__in=set(document_ids)).values_list("id", "collection")
    ReportSource.objects.bulk_create(
        [
            ReportSource(report_id=report_id, document_id=document, collection_id=collection)
            for document, collection in documents
        ],
        ignore_conflicts=True,
    )
