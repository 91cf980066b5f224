"""A question's earlier turns, and what a follow-up means when no model is there to restate it."""

import re

from django.db.models import QuerySet

from apps.answers.models import Answer
from apps.search.query import LONGEST_QUERY

# A follow-up leans on the last turn or two. More would mostly add what it does not mean.
_TURNS_READ = 4
_OPENING = re.compile(
    r"^(?:그럼|그러면|그렇다면|그리고|그런데|근데|또|and|then|so)[\s,]+", re.IGNORECASE
)
_ELLIPSIS = re.compile(r"(\S+(?: \S+)?)(?:[은는도]요?|이면요|면요)[?\s]*")
_POINTER = re.compile(
    r"(?<![가-힣])(?:그건|그거[는도]?|그게|그걸|그것[은이을도]?|거기[는에서]*|그때[는도]?|이건|이거)(?![가-힣])\s?"
)
_ENGLISH_POINTER = re.compile(r"^(?:what|how) about\b|\b(?:it|that|them)\W*$", re.IGNORECASE)
_PARTICLE = re.compile(
    r"(?<=[가-힣]{2})(?:하려면|하고|하면|하는|할|에서|으로|이란|[은는이가을를의에도])?[?,.]*$"
)
# Words that say which side of a subject is meant, or merely ask, and name no subject themselves.
_NO_SUBJECT = re.compile(
    r"신청|기간|기한|마감|서류|방법|절차|비용|금액|조건|자격|기준|예외|문의|연락처|전화|최대|최소|제출|필요|가능|연장|취소"
    r"|언제|어디|어떻|어떤|얼마|누[가구]|무엇|무슨|며칠|학기|혹시|저는|제가|있|없|\d"
    r"|[몇뭐뭔왜돼되해]|(?:수|번|한|하나요|할|안)\W*$"
)
_WHO = re.compile(r"(?:생|학번|학년|과정|외국인|교원|직원)$")


def conversation_of(answer: Answer) -> QuerySet[Answer]:
    """An id that a partner reuses for another person or audience shares nothing."""
    if not answer.conversation_id:
        return Answer.objects.none()
    return Answer.objects.filter(
        conversation_id=answer.conversation_id,
        member=answer.member_id,
        key=answer.key_id,
        end_user=answer.end_user,
        audience=answer.audience,
    )


def earlier_turns(answer: Answer) -> QuerySet[Answer]:
    """Newest first."""
    return conversation_of(answer).filter(created_at__lt=answer.created_at).order_by("-created_at")


def recent_turns(answer: Answer) -> list[Answer]:
    """Oldest first."""
    return list(earlier_turns(answer)[:_TURNS_READ])[::-1]


def standing_alone(question: str, previous: str) -> str:
    """The question with the subject of the one before, if it has none of its own."""
    return _resolved(_OPENING.sub("", question), previous)[:LONGEST_QUERY] or question


def _resolved(question: str, previous: str) -> str:
    if _ENGLISH_POINTER.search(question):
        return f"{previous} {question}"
    subject = _subject(previous)
    if not subject:
        return ""
    if _POINTER.search(question) or not _subject(question):
        return f"{subject} {_POINTER.sub('', question)}"
    if not (short := _ELLIPSIS.fullmatch(question)):
        return ""
    # 대학원생은요? narrows the last question, and 복학은요? asks it again of something else.
    if _WHO.search(short[1]):
        return f"{short[1]} {previous}"
    return previous.replace(subject, short[1], 1) if _subject(short[1]) == short[1] else ""


def _subject(question: str) -> str:
    words = [_PARTICLE.sub("", word) for word in question.split() if not _NO_SUBJECT.match(word)]
    things = [word for word in words if not _WHO.search(word)]
    return next(iter(things or words), "")
