"""Read the audit log. Names are looked up as it is read, so an erased person has none."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from apps.tenants import audit, spreadsheets
from apps.tenants.actors import Actor
from apps.tenants.models import ApiKey, AuditEntry, Membership
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Scope

# Built in memory while the request waits.
MOST_EXPORTED = 50_000

# An action is "thing.verb". A word that is missing here is shown as it is stored.
THINGS = {
    "answer": _("답변"), "audit_log": _("감사 기록"), "collection": _("자료함"), "consent": _("동의"),
    "counsellor": _("상담 담당"), "department": _("부서"), "document": _("문서"), "exam": _("문항"),
    "evaluation": _("품질"),
    "invitation": _("초대"), "join_code": _("참여 코드"), "key": _("API 키"), "member": _("구성원"),
    "organization": _("기관"), "ownership": _("소유권"), "question": _("질문"), "report": _("보고서"),
    "review": _("검토"), "sensitive_questions": _("위기 질문"), "verification": _("글 검증하기"), "webhook": _("웹훅"),
    "chunk": _("근거"), "verified_answer": _("확인된 답변"),
    "answer_settings": _("답변 설정"), "end_user": _("외부 이용자"),
    "export": _("내보내기"), "glossary": _("용어집"), "job": _("작업"), "person": _("개인 기록"),
}  # fmt: skip
_VERBS = {
    "added": _("더함"), "asked": _("받음"), "changed": _("바꿈"), "created": _("만듦"), "deleted": _("지움"),
    "exported": _("내보냄"), "failed": _("실패함"), "finished": _("끝남"), "given": _("받음"),
    "notice_published": _("안내문 게시"), "read": _("읽음"), "ready": _("준비됨"), "removed": _("뺌"),
    "requested": _("요청함"), "resent": _("다시 보냄"), "revoked": _("폐기함"), "rotated": _("교체함"),
    "opened": _("열림"), "decided": _("결정함"), "edited": _("고침"), "routed": _("맡김"), "rated": _("평가함"),
    "saved": _("저장함"), "transferred": _("넘김"), "uploaded": _("올림"), "withdrawn": _("철회함"),
    "corrected": _("정정"), "outdated": _("지난 답변"),
    "approved": _("승인함"), "cancelled": _("취소함"), "chosen": _("고름"), "closed": _("닫음"),
    "downloaded": _("내려받음"), "erased": _("지움"), "expired": _("기간이 끝남"), "figure_added": _("그림을 더함"),
    "filed": _("보관함에 넣음"), "import_corrected": _("가져온 문항을 고침"), "import_discarded": _("가져온 문항을 버림"),
    "import_saved": _("가져온 문항을 저장함"), "import_started": _("가져오기 시작함"), "imported": _("가져옴"),
    "in_force": _("시행됨"), "locked": _("잠금을 바꿈"), "paper_deleted": _("시험지를 지움"), "paper_saved": _("시험지를 저장함"),
    "pinged": _("시험 삼아 보냄"), "regenerated": _("다시 씀"), "regenerating": _("다시 쓰게 함"), "rejected": _("반려함"),
    "resumed": _("이어서 함"), "retried": _("다시 시도함"), "revised": _("고침"), "shared": _("공유를 바꿈"),
    "started": _("시작함"), "stopped": _("멈춤"), "submitted": _("제출함"), "switched_off": _("꺼짐"), "done": _("끝남"),
    "overruled": _("새 답으로 바꿈"), "question_deleted": _("질문을 지움"),
    "questions_saved": _("질문을 저장함"), "set_deleted": _("질문 묶음을 지움"), "set_saved": _("질문 묶음을 저장함"),
}  # fmt: skip


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    who: str
    subject: str
    """Its name, where it is a member or a key."""

    @property
    def what(self) -> str:
        thing, _dot, verb = self.entry.action.partition(".")
        return f"{THINGS.get(thing, thing)} · {_VERBS.get(verb, verb)}"

    @property
    def details(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.entry.details.items())


def entries(
    actor: Actor,
    action: str = "",
    user_id: uuid.UUID | None = None,
    key_id: uuid.UUID | None = None,
    subject_id: uuid.UUID | None = None,
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEntry]:
    """`action` is a whole one or its thing. Both days count, in Seoul."""
    actor.require(Scope.MANAGE)
    wanted = {
        "user_id": user_id,
        "key_id": key_id,
        "subject_id": subject_id,
        "created_at__date__gte": since,
        "created_at__date__lte": until,
    }
    found = AuditEntry.objects.filter(**{name: value for name, value in wanted.items() if value})
    if action:
        found = found.filter(Q(action=action) | Q(action__startswith=f"{action}."))
    return found.order_by("-created_at", "id")


def named(found: Sequence[AuditEntry]) -> list[Line]:
    ids = {value for entry in found for value in (entry.user_id, entry.key_id, entry.subject_id)}
    names: dict[uuid.UUID | None, str] = {}
    members = Membership.objects.filter(Q(user_id__in=ids) | Q(id__in=ids)).select_related("user")
    for member in members:
        names[member.id] = names[member.user_id] = str(member)
    for key in ApiKey.objects.filter(id__in=ids):
        names[key.id] = f"{key.name} ({THINGS['key']})"

    def who(entry: AuditEntry) -> str:
        if entry.user_id or entry.key_id:
            return names.get(entry.user_id or entry.key_id) or str(_("떠난 구성원"))
        return str(_("시스템"))

    return [Line(entry, who(entry), names.get(entry.subject_id, "")) for entry in found]


def export(actor: Actor, wanted: QuerySet[AuditEntry]) -> HttpResponse:
    found = list(wanted[: MOST_EXPORTED + 1])
    if len(found) > MOST_EXPORTED:
        raise Refusal(
            "too_large", str(_("한 번에 50,000줄까지 내보낼 수 있습니다. 기간을 좁혀 주세요."))
        )
    audit.record(actor, "audit_log.exported", None, rows=len(found))
    header = [
        _("때"),
        _("누가"),
        _("한 일"),
        _("대상"),
        _("자세히"),
        "action",
        "user_id",
        "key_id",
        "subject_id",
    ]
    rows = (
        [
            line.entry.created_at,
            line.who,
            line.what,
            line.subject,
            line.details,
            *_codes(line.entry),
        ]
        for line in named(found)
    )
    return spreadsheets.download("audit-log.xlsx", header, rows)


def _codes(entry: AuditEntry) -> list[object]:
    return [entry.action, entry.user_id, entry.key_id, entry.subject_id]
