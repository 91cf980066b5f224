"""The school's privacy notice, and each member's consent to it: a guardian's for those under 14."""

import uuid

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.language.text import normalize, one_line
from apps.tenants import audit, mail, rates, tokens
from apps.tenants.actors import Actor
from apps.tenants.locks import take_turn
from apps.tenants.models import Consent, Membership, PrivacyNotice
from apps.tenants.refusals import Forbidden, Refusal, one
from apps.tenants.roles import Scope
from apps.tenants.scope import tenant_scope

LONGEST_NOTICE = 50_000
_GUARDIAN_MAILS_AN_HOUR = 3


def current_notice() -> PrivacyNotice | None:
    return PrivacyNotice.objects.order_by("-number").first()


def starter_notice(school: str) -> str:
    """Says what the product itself does. The school adds its own periods and contacts."""
    text = _(
        "%(school)s의 질문 서비스는 다음과 같이 개인정보를 씁니다.\n\n1. 모으는 것: 이름, 이메일, 질문과 답변, 이용 기록. 만 14세 미만이면 보호자의 이름과 이메일.\n2. 쓰는 곳: 로그인, 질문에 답하기, 답변의 검토와 정정.\n3. 두는 기간: 기관이 정한 보관 기간까지, 또는 삭제를 요청할 때까지.\n4. 동의하지 않거나 언제든 철회할 수 있습니다. 그때는 이 서비스를 쓸 수 없습니다.\n5. 열람, 정정, 삭제는 기관의 관리자에게 요청해 주세요."
    )
    return text % {"school": school}


@transaction.atomic
def publish_notice(actor: Actor, text: str) -> PrivacyNotice:
    """A changed text is a new version, to which everybody consents again."""
    actor.require(Scope.MANAGE)
    text = normalize(text).strip()
    if not 0 < len(text) <= LONGEST_NOTICE:
        raise Refusal("invalid", _("안내문은 1자에서 50,000자 사이로 적어 주세요."))
    take_turn("notice")
    before = current_notice()
    if before and before.text == text:
        return before
    notice = PrivacyNotice.objects.create(number=before.number + 1 if before else 1, text=text)
    audit.record(actor, "consent.notice_published", notice.id, number=notice.number)
    return notice


def standing_consents(member: Membership) -> QuerySet[Consent]:
    """To the current notice, given or still waiting for a guardian."""
    consents = member.consents.filter(notice=current_notice(), withdrawn_at=None)
    return consents.exclude(way=Consent.Way.OWN) if member.needs_guardian else consents


@transaction.atomic
def give_own_consent(actor: Actor, number: int) -> None:
    member, notice = _reader(actor), _notice_as_read(number)
    if member.needs_guardian:
        raise Refusal("guardian_needed", _("만 14세 미만은 보호자가 동의해야 합니다."), 403)
    if not standing_consents(member).exists():
        _give(actor, Consent(member=member, notice=notice, way=Consent.Way.OWN))


@transaction.atomic
def ask_guardian(actor: Actor, number: int, guardian_name: str, guardian_email: str) -> None:
    """From here on the member counts as under 14, until the school says otherwise."""
    member, notice, token = _reader(actor), _notice_as_read(number), tokens.new_token()
    if guardian_email.lower() == member.user.email:
        raise Refusal("invalid", _("본인의 주소가 아닌 보호자의 이메일을 적어 주세요."))
    rates.limit(f"guardian:{member.id}", _GUARDIAN_MAILS_AN_HOUR, 3600)
    Membership.objects.filter(id=member.id).update(needs_guardian=True)
    unanswered = member.consents.filter(given_at=None)
    mail.recall(unanswered.values_list("id", flat=True))
    unanswered.delete()
    request = Consent.objects.create(
        member=member,
        notice=notice,
        way=Consent.Way.GUARDIAN_BY_MAIL,
        guardian_name=one_line(guardian_name),
        guardian_email=guardian_email.lower(),
        digest=tokens.digest(token),
    )
    audit.record(actor, "consent.requested", request.id)
    words = {
        "school": actor.organization.name,
        "child": str(member.user),
        "link": mail.absolute(reverse("guardian", args=[token])),
    }
    body = _(
        "%(child)s 학생이 %(school)s의 질문 서비스를 쓰려면 보호자의 동의가 필요합니다. 아래 주소에서 안내문을 읽고 동의해 주세요. 같은 주소에서 언제든 철회할 수 있습니다.\n\n%(link)s"
    )
    subject = _("%(school)s: 보호자 동의 요청") % words
    mail.send(request.guardian_email, subject, body % words, about=request.id)


def find_guardian_request(token: str) -> Consent:
    with tenant_scope(tokens.organization_of(token)):
        requests = Consent.objects.select_related("organization", "notice", "member__user")
        return one(requests, digest=tokens.digest(token))


@transaction.atomic
def answer_as_guardian(token: str, agrees: bool) -> None:
    """Declining also withdraws what was given. After that the child must ask again."""
    with tenant_scope(tokens.organization_of(token)):
        request = one(Consent.objects.select_for_update(), digest=tokens.digest(token))
        if not agrees:
            _withdraw(None, request.member)
        elif not request.given_at and not request.withdrawn_at:
            _give(None, request)


@transaction.atomic
def record_paper_consent(actor: Actor, member_id: uuid.UUID, guardian_name: str) -> Consent:
    """For a form that a guardian signed and the school keeps."""
    actor.require(Scope.MANAGE)
    member = one(Membership.objects.select_for_update(no_key=True), id=member_id)
    if not (notice := current_notice()):
        raise Refusal("no_notice", _("먼저 개인정보 안내문을 게시해 주세요."), 409)
    member.consents.filter(given_at=None).delete()
    way, name = Consent.Way.GUARDIAN_ON_PAPER, one_line(guardian_name)
    return _give(actor, Consent(member=member, notice=notice, way=way, guardian_name=name))


@transaction.atomic
def withdraw_own_consent(actor: Actor) -> None:
    _withdraw(actor, _reader(actor))


def _reader(actor: Actor) -> Membership:
    if not actor.membership:
        raise Forbidden
    return actor.membership


def _notice_as_read(number: int) -> PrivacyNotice:
    notice = current_notice()
    if not notice or notice.number != number:
        raise Refusal(
            "notice_changed", _("그사이 안내문이 바뀌었습니다. 다시 읽고 동의해 주세요."), 409
        )
    return notice


def _give(actor: Actor | None, consent: Consent) -> Consent:
    consent.given_at = timezone.now()
    consent.save()
    audit.record(
        actor, "consent.given", consent.member_id, way=consent.way, notice=consent.notice.number
    )
    return consent


def _withdraw(actor: Actor | None, member: Membership) -> None:
    if member.consents.filter(withdrawn_at=None).update(withdrawn_at=timezone.now()):
        audit.record(actor, "consent.withdrawn", member.id)
