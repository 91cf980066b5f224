"""Verified answers whose sources have changed. Approving publishes one again, on today's."""

from typing import Any

from django.utils.translation import gettext as _

from apps.answers.delivery.proposals import Proposal
from apps.answers.verified import publishing
from apps.answers.verified.models import VerifiedAnswer
from apps.answers.verified.serving import is_overruled
from apps.answers.verified.sources import standing
from apps.documents.access import versions_in_force
from apps.documents.models import Chunk, Document, Version
from apps.jobs.running import Run
from apps.review import live, sources
from apps.review.citing import checked_proposal
from apps.review.intake import admit
from apps.review.models import Item, Revision
from apps.review.reasons import Reason
from apps.review.subjects.answers import current
from apps.review.subjects.corrections import regenerate as regenerate
from apps.search.copies import Corrections
from apps.tenants.actors import Actor
from apps.tenants.locks import take_turn
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import READER_SCOPES, Audience

TEMPLATE = "review/_suspended_answer.html"
Status = VerifiedAnswer.Status


def reader_for(actor: Actor, audience: str) -> Actor:
    """Whom a verified answer is checked as: it may cite only what its audience reads."""
    member = actor.membership if audience == Audience.STAFF else None
    return Actor(actor.organization, Audience(audience), READER_SCOPES, member)


def sweep(run: Run) -> None:
    """Retire those that lost a document, suspend those whose sources changed, and resume the rest."""
    staff = Actor.operator(run.job.organization)
    offered = list(VerifiedAnswer.objects.exclude(status=Status.RETIRED))
    cited = {document_id for each in offered for document_id in each.documents}
    documents = Document.objects.prefetch_related("versions").in_bulk(cited)
    corrections = Corrections(staff)
    for verified in offered:
        if not documents.keys() >= set(verified.documents):
            _move(run, verified, Status.RETIRED)
            continue
        own = [documents[document_id] for document_id in verified.documents]
        versions = Version.objects.filter(id__in=[v.id for d in own if (v := d.in_force)])
        if standing(verified, versions) is not None and not is_overruled(verified, corrections):
            _move(run, verified, Status.PUBLISHED)
        elif not _has_current_item(staff, verified):
            proposal = checked_proposal(reader_for(staff, verified.audience), verified.plain_text)
            with run.writing():
                item = _queue(verified, proposal, own)
                _move(run, verified, Status.SUSPENDED)
                if not is_waiting(item):
                    item.delete()


def _move(run: Run, verified: VerifiedAnswer, status: str) -> None:
    """Unless a reviewer has changed it since it was read."""
    if verified.status != status:
        with run.writing():
            take_turn("verified answers")
            if VerifiedAnswer.objects.filter(id=verified.id, updated_at=verified.updated_at):
                publishing.set_status(None, verified, status)


def _has_current_item(actor: Actor, verified: VerifiedAnswer) -> bool:
    item = Item.objects.filter(verified=verified, status=Item.Status.OPEN).first()
    return bool(item and verified.status == Status.SUSPENDED and _still_stands(actor, item))


def _still_stands(actor: Actor, item: Item) -> bool:
    revision = current(item)
    cited = Chunk.objects.filter(id__in=revision.proposal.chunk_ids).values("lineage")
    present = Chunk.objects.filter(lineage__in=cited, version__in=versions_in_force(actor))
    return sources.fingerprint(present) == revision.fingerprint


def _queue(verified: VerifiedAnswer, proposal: Proposal, documents: list[Document]) -> Item:
    item, is_new = admit(
        Item.Kind.VERIFIED,
        [verified.id],
        [Reason.SOURCE_CHANGED],
        verified=verified,
        collections=list({document.collection_id for document in documents}),
    )
    if not is_new:
        item.revision += 1
        item.save(update_fields=["revision"])
        live.announce(item, "revised")
    Revision.objects.create(
        item=item,
        number=item.revision,
        data=proposal.as_json(),
        fingerprint=sources.fingerprint(Chunk.objects.filter(id__in=proposal.chunk_ids)),
    )
    return item


def _suspended(item: Item) -> VerifiedAnswer:
    return one(VerifiedAnswer.objects.all(), id=item.verified_id)


def is_waiting(item: Item) -> bool:
    return _suspended(item).status == Status.SUSPENDED


def context(actor: Actor, item: Item) -> dict[str, Any]:
    checked = current(item).proposal
    return {"verified": _suspended(item), "checked": checked, "cannot_be_redone": True}


def passes(item: Item) -> bool:
    return current(item).proposal.is_supported


def approve(actor: Actor, item: Item) -> None:
    if not _still_stands(actor, item):
        message = _("그 사이에 근거가 바뀌었습니다. 다시 만들거나 고쳐서 다시 검증해 주세요.")
        raise Refusal("sources_changed", message, 409)
    publishing.change(actor, _suspended(item).id, current(item).proposal)


def reject(actor: Actor, item: Item, reason: str) -> None:
    publishing.retire(actor, _suspended(item).id)
