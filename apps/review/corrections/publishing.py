"""Where a verified answer's text comes from: an approved item, or a reviewer's own words."""

import uuid
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.answers.delivery.proposals import Proposal
from apps.answers.verified import publishing
from apps.answers.verified.models import VerifiedAnswer
from apps.grounding.claims import CITATION_MARK
from apps.language.text import tidy
from apps.review import sources
from apps.review.access import visible_items
from apps.review.citing import checked_proposal
from apps.review.models import Item
from apps.review.subjects.answers import current
from apps.review.subjects.verified import reader_for
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Audience, Scope


class NotVerified(Refusal):
    def __init__(self, proposal: Proposal) -> None:
        message = _("자료실에서 확인되지 않는 문장이 있습니다. 고치거나, 직권으로 게시해 주세요.")
        super().__init__("not_verified", message, 409)
        self.claims = proposal.claims


def approved_item(actor: Actor, item_id: uuid.UUID) -> Item:
    item = one(visible_items(actor), id=item_id, kind=Item.Kind.ANSWER)
    if item.status != Item.Status.APPROVED:
        raise Refusal("not_approved", _("승인한 답변만 게시할 수 있습니다."), 409)
    return item


@transaction.atomic
def publish_item(actor: Actor, item_id: uuid.UUID, **fields: Any) -> VerifiedAnswer:
    """Only the wordings passed here are published: nothing is taken from askers by itself."""
    item = approved_item(actor, item_id)
    revision = current(item)
    if not sources.still_stand(item, revision):
        message = _("그 사이에 근거가 바뀌었습니다. 다시 만들거나 고쳐서 다시 검증해 주세요.")
        raise Refusal("sources_changed", message, 409)
    fields.setdefault("audience", sources.first_asked(item).audience)
    return publishing.publish(actor, revision.proposal, **fields)


def write(
    actor: Actor,
    verified_id: uuid.UUID | None = None,
    *,
    text: str | None = None,
    overrule: bool = False,
    **fields: Any,
) -> VerifiedAnswer:
    """A new one, or a change to the one named. New text is checked against the library."""
    actor.require(Scope.REVIEW)
    known = one(publishing.visible_verified(actor), id=verified_id) if verified_id else None
    audience = fields.get("audience") or (known.audience if known else Audience.STAFF)
    text = tidy(CITATION_MARK.sub("", text)) if text is not None else None
    is_live = known and known.status == VerifiedAnswer.Status.PUBLISHED
    if known and (text is None or (is_live and text == tidy(known.plain_text))):
        return publishing.change(actor, known.id, **fields)
    if not text:
        raise Refusal("empty", _("답변을 적어 주세요."))
    proposal = checked_proposal(reader_for(actor, audience), text)
    if not proposal.is_supported and not overrule:
        raise NotVerified(proposal)
    with transaction.atomic():
        saved = (
            publishing.change(actor, known.id, proposal, **fields)
            if known
            else publishing.publish(actor, proposal, **fields)
        )
        if not proposal.is_supported:
            audit.record(actor, "verified_answer.overruled", saved.id)
    return saved
