"""Ask for a text to be checked, find the result again, and delete it."""

import datetime
import uuid
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.checks.models import Verification
from apps.grounding.claims import split_claims
from apps.jobs.lanes import Lane
from apps.jobs.models import Stream
from apps.jobs.queue import cancel, enqueue
from apps.language.text import normalize
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.refusals import Forbidden, Refusal, one
from apps.tenants.roles import Scope

# Together these keep one request to a minute or two of the entailment model's time.
LONGEST_TEXT = 20_000
MOST_CLAIMS = 200
MOST_SOURCES = 50
LONGEST_SOURCES = 200_000
# What costs more than a few questions goes behind the people who are waiting. The models' time
# grows with the number of claims, with their length, and with the length of the sources.
_QUICK_CLAIMS, _QUICK_TEXT, _QUICK_SOURCES = 10, 600, 3_000


def own_verifications(actor: Actor) -> QuerySet[Verification]:
    if actor.membership:
        return Verification.objects.filter(member=actor.membership)
    return Verification.objects.filter(key=actor.key) if actor.key else Verification.objects.none()


@transaction.atomic
def request_verification(
    actor: Actor,
    text: str,
    sources: Sequence[Mapping[str, str]] | None = None,
    as_of: datetime.date | None = None,
) -> Verification:
    actor.require(Scope.VERIFY)
    if as_of and not actor.is_staff:
        raise Forbidden
    _within(len(text), LONGEST_TEXT)
    text = normalize(text)
    count = len(split_claims(text))
    if not count:
        raise Refusal("empty", _("검증할 글을 적어 주세요."))
    if count > MOST_CLAIMS:
        message = _("문장이 너무 많습니다. %(limit)s개 안으로 나누어 주세요.")
        raise Refusal("too_long", message % {"limit": MOST_CLAIMS})
    given = sum(len(part) for source in sources or [] for part in source.values())
    _within(given, LONGEST_SOURCES)
    if sources is not None:
        sources = [{name: normalize(part) for name, part in source.items()} for source in sources]
    stream = Stream.objects.create(member=actor.membership)
    verification = Verification.objects.create(
        id=stream.id,
        stream=stream,
        member=actor.membership,
        key=actor.key,
        text=text,
        sources=sources,
        as_of=as_of,
    )
    audit.record(actor, "verification.requested", verification.id)
    is_quick = count <= _QUICK_CLAIMS and len(text) <= _QUICK_TEXT and given <= _QUICK_SOURCES
    lane = Lane.INTERACTIVE if is_quick else Lane.BACKGROUND
    enqueue("checks.verify", verification.id, lane, stream_id=stream.id)
    return verification


@transaction.atomic
def delete_verification(actor: Actor, verification_id: uuid.UUID) -> None:
    actor.require(Scope.VERIFY)
    verification = one(own_verifications(actor), id=verification_id)
    cancel(verification.id)
    audit.record(actor, "verification.deleted", verification.id)
    verification.stream.delete()


def _within(length: int, limit: int) -> None:
    if length > limit:
        raise Refusal(
            "too_long", _("너무 깁니다. %(limit)s자 안으로 줄여 주세요.") % {"limit": limit}
        )
