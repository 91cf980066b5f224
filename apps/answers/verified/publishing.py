"""Publish, change and retire verified answers."""

import datetime
import re
import uuid
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.answers.delivery.proposals import Proposal
from apps.answers.models import Answer
from apps.answers.verified import sources
from apps.answers.verified.models import Variant, VerifiedAnswer
from apps.answers.verified.serving import WIDEST_FIRST
from apps.documents.access import readable_documents
from apps.documents.models import Chunk, Document
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.language.llm.masking import mask_personal
from apps.language.terms import squeezed
from apps.language.text import one_line
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.locks import take_turn
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Audience, Scope

LONGEST_QUESTION = 300
MOST_VARIANTS = 30
# Python and PostgreSQL read this alike.
_NO_LETTER = "[^0-9a-z가-힣]"


def visible_verified(actor: Actor) -> QuerySet[VerifiedAnswer]:
    """A reviewer who may not read one of its sources does not see it."""
    actor.require(Scope.REVIEW)
    closed = Document.objects.exclude(id__in=readable_documents(actor))
    if hidden := list(closed.values_list("id", flat=True)):
        return VerifiedAnswer.objects.exclude(documents__overlap=hidden)
    return VerifiedAnswer.objects.all()


def searched(actor: Actor, search: str = "") -> QuerySet[VerifiedAnswer]:
    found = visible_verified(actor)
    for word in one_line(search).split()[:10]:
        found = found.filter(Q(question__icontains=word) | Q(data__text__icontains=word))
    return found


def checked_wordings(question: str, variants: Sequence[str]) -> list[str]:
    """The main question first. Each is given to strangers, so none may hold personal numbers."""
    if not squeezed(question):
        raise Refusal("empty", _("질문을 적어 주세요."))
    distinct = {squeezed(text): one_line(text) for text in reversed([question, *variants])}
    wordings = [distinct[key] for key in dict.fromkeys(map(squeezed, [question, *variants])) if key]
    if len(wordings) > MOST_VARIANTS + 1 or max(map(len, wordings)) > LONGEST_QUESTION:
        message = _("질문은 %(length)s자까지, 다른 표현은 %(count)s개까지 적을 수 있습니다.")
        raise Refusal("too_long", message % {"length": LONGEST_QUESTION, "count": MOST_VARIANTS})
    if any(mask_personal(text) != text for text in wordings):
        raise Refusal("personal_data", _("질문에서 전화번호, 이메일, 주민등록번호를 빼 주세요."))
    return wordings


@transaction.atomic
def publish(
    actor: Actor,
    proposal: Proposal,
    question: str,
    variants: Sequence[str] = (),
    audience: str = Audience.STAFF,
    expires_on: datetime.date | None = None,
) -> VerifiedAnswer:
    """It takes the place of one with the same question and audience."""
    take_turn("verified answers")
    wordings = checked_wordings(question, variants)
    same = visible_verified(actor).filter(question_key=squeezed(question), audience=audience)
    verified = same.first() or VerifiedAnswer()
    return _save(actor, verified, proposal, wordings, audience, expires_on)


@transaction.atomic
def change(
    actor: Actor,
    verified_id: uuid.UUID,
    proposal: Proposal | None = None,
    *,
    question: str | None = None,
    variants: Sequence[str] | None = None,
    audience: str | None = None,
    **expiry: datetime.date | None,
) -> VerifiedAnswer:
    """A proposal, which has just been checked, also ends a suspension."""
    take_turn("verified answers")
    verified = one(visible_verified(actor), id=verified_id)
    wordings = checked_wordings(
        verified.question if question is None else question,
        verified.other_wordings if variants is None else variants,
    )
    expires_on = expiry.get("expires_on", verified.expires_on)
    return _save(actor, verified, proposal, wordings, audience or verified.audience, expires_on)


def _save(
    actor: Actor,
    verified: VerifiedAnswer,
    proposal: Proposal | None,
    wordings: list[str],
    audience: str,
    expires_on: datetime.date | None,
) -> VerifiedAnswer:
    if expires_on and expires_on != verified.expires_on and expires_on < timezone.localdate():
        raise Refusal("expired", _("만료일이 이미 지났습니다."))
    if proposal:
        _rest_on(verified, proposal)
    _check_audience(verified, audience)
    _check_unanswered(actor, verified, wordings, audience)
    verified.question, verified.question_key = wordings[0], squeezed(wordings[0])
    verified.audience, verified.expires_on = audience, expires_on
    verified.member, verified.key = actor.membership, actor.key
    verified.save()
    verified.variants.exclude(text__in=wordings).delete()
    kept = set(verified.variants.values_list("text", flat=True))
    Variant.objects.bulk_create(
        Variant(verified=verified, text=text) for text in wordings if text not in kept
    )
    audit.record(actor, "verified_answer.saved", verified.id, audience=str(audience))
    enqueue("answers.embed_variants", verified.id, Lane.INTERACTIVE)
    return verified


def _check_unanswered(
    actor: Actor, verified: VerifiedAnswer, wordings: list[str], audience: str
) -> None:
    """One wording has one answer for an audience, be it a main question or a variant."""
    others = visible_verified(actor).filter(audience=audience).exclude(id=verified.id)
    letters = Func(
        Lower("text"),
        *map(Value, (_NO_LETTER, "", "g")),
        function="regexp_replace",
        output_field=TextField(),
    )
    near = Variant.objects.alias(letters=letters).filter(
        verified__in=others.exclude(status=VerifiedAnswer.Status.RETIRED),
        letters__in=[re.sub(_NO_LETTER, "", text.lower()) for text in wordings],
    )
    for text, question in near.values_list("text", "verified__question"):
        if squeezed(text) in map(squeezed, wordings):
            message = _(
                "‘%(text)s’에는 이미 확인된 답변이 있습니다. ‘%(question)s’의 답변을 고치거나 내려 주세요."
            )
            raise Refusal("exists", message % {"text": text, "question": question}, 409)


def _rest_on(verified: VerifiedAnswer, proposal: Proposal) -> None:
    chunks = list(Chunk.objects.select_related("version").filter(id__in=proposal.chunk_ids))
    is_whole = all(one["chunk_id"] for one in proposal.citations)
    if proposal.status != Answer.Status.ANSWERED:
        raise Refusal("no_answer", _("게시할 답변이 없습니다. 먼저 답변을 적어 주세요."), 409)
    if not is_whole or len(chunks) != len(proposal.chunk_ids):
        message = _("그 사이에 근거가 바뀌었습니다. 다시 만들거나 고쳐서 다시 검증해 주세요.")
        raise Refusal("sources_changed", message, 409)
    if not verified._state.adding and squeezed(verified.plain_text) != squeezed(
        proposal.plain_text
    ):
        enqueue("answers.outdate_verified", verified.id, Lane.BACKGROUND)
    verified.data, verified.sources = proposal.as_json(), sources.recorded(chunks)
    verified.documents = list({chunk.version.document_id for chunk in chunks})
    verified.status = VerifiedAnswer.Status.PUBLISHED


def _check_audience(verified: VerifiedAnswer, audience: str) -> None:
    """Each question checks the sources again, as a collection can be closed at any time."""
    open_to = WIDEST_FIRST[: WIDEST_FIRST.index(Audience(audience)) + 1]
    narrower = Document.objects.filter(id__in=verified.documents).exclude(
        collection__audience__in=open_to
    )
    if audience != Audience.STAFF and narrower.exists():
        message = _("근거 문서를 읽을 수 있는 사람보다 넓은 범위에는 게시할 수 없습니다.")
        raise Refusal("wider_than_sources", message, 409)


@transaction.atomic
def retire(actor: Actor, verified_id: uuid.UUID) -> VerifiedAnswer:
    take_turn("verified answers")
    verified = one(visible_verified(actor), id=verified_id)
    set_status(actor, verified, VerifiedAnswer.Status.RETIRED)
    return verified


def set_status(actor: Actor | None, verified: VerifiedAnswer, status: str) -> None:
    if verified.status != status:
        verified.status = status
        verified.save(update_fields=["status", "updated_at"])
        audit.record(actor, "verified_answer.changed", verified.id, status=str(status))
