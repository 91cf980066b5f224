"""Who may do what. People have a role, keys have scopes, and both come down to scopes."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    OWNER = "owner", _("소유자")
    ADMIN = "admin", _("관리자")
    REVIEWER = "reviewer", _("검토자")
    TEACHER = "teacher", _("교사")
    STUDENT = "student", _("학생")


class Audience(models.TextChoices):
    """Who may read a collection. Each of the first three also reads the ones before it."""

    PUBLIC = "public", _("누구나")
    STUDENTS = "students", _("학생과 교직원")
    STAFF = "staff", _("교직원만")
    NAMED = "named", _("지정한 사람만")


class Scope(models.TextChoices):
    ASK = "answers", _("질문하기")
    SEARCH = "search", _("검색하기")
    READ_DOCUMENTS = "documents:read", _("문서 읽기")
    WRITE_DOCUMENTS = "documents:write", _("문서 올리기와 지우기")
    VERIFY = "verifications", _("글 검증하기")
    REVIEW = "review", _("검토와 정정")
    EXAMS = "exams", _("문항 만들기")
    REPORTS = "reports", _("보고서 만들기")
    MANAGE = "manage", _("기관 관리")


# Stored on a key in place of a list, so that it also holds the scopes of later releases.
EVERY_SCOPE = "*"
# All that a reader who is not staff can hold, whatever their key says.
READER_SCOPES = frozenset({Scope.ASK, Scope.SEARCH, Scope.READ_DOCUMENTS})

MANAGERS = (Role.OWNER, Role.ADMIN)

ROLE_SCOPES: dict[str, frozenset[Scope]] = {
    Role.OWNER: frozenset(Scope),
    Role.ADMIN: frozenset(Scope),
    Role.REVIEWER: frozenset(Scope) - {Scope.MANAGE},
    Role.TEACHER: frozenset(Scope) - {Scope.MANAGE, Scope.REVIEW},
    Role.STUDENT: READER_SCOPES,
}
