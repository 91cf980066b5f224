"""Where a school's events are sent, and how each sending went."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.tenants.models import Credential, TenantModel


class EventType(models.TextChoices):
    """Each is the action of an audit entry."""

    DOCUMENT_READY = "document.ready", _("문서가 준비됨")
    DOCUMENT_FAILED = "document.failed", _("문서를 읽지 못함")
    ANSWER_FINISHED = "answer.finished", _("답변이 끝남")
    ANSWER_OUTDATED = "answer.outdated", _("답변의 근거가 바뀜")
    REVIEW_OPENED = "review.opened", _("검토가 시작됨")
    REVIEW_DECIDED = "review.decided", _("검토가 끝남")
    EXAM_FINISHED = "exam.finished", _("문항 만들기가 끝남")
    REPORT_FINISHED = "report.finished", _("보고서 만들기가 끝남")


class Webhook(Credential):
    ENDED, TAKEN_OVER = "webhook.switched_off", "webhook.taken_over"

    url = models.CharField(max_length=2000)
    events = ArrayField(models.CharField(max_length=40, choices=EventType))
    is_active = models.BooleanField(default=True)
    secret = models.CharField(max_length=100)
    # After a rotation both sign for a while, so that the receiver can change over without a gap.
    previous_secret = models.CharField(max_length=100, blank=True)
    rotated_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.url} ({_('웹훅')})"

    @classmethod
    def working(cls) -> models.QuerySet[Any]:
        return cls.objects.filter(is_active=True)

    def end(self) -> None:
        self.is_active = False
        self.save(update_fields=["is_active"])

    @property
    def event_labels(self) -> list[str]:
        return [str(event.label) for event in EventType if event in self.events]


class Problem(models.TextChoices):
    REFUSED_ADDRESS = "refused_address", _("내부망 주소로는 보내지 않습니다")
    UNKNOWN_HOST = "unknown_host", _("주소를 찾을 수 없습니다")
    NO_CONNECTION = "no_connection", _("연결하지 못했습니다")
    CERTIFICATE = "certificate", _("보안 연결을 확인하지 못했습니다")
    TIMEOUT = "timeout", _("제때 응답하지 않았습니다")
    REDIRECT = "redirect", _("다른 주소로 넘기는 응답은 따르지 않습니다")
    REJECTED = "rejected", _("받는 쪽이 거절했습니다")


class Delivery(TenantModel):
    """One event on its way to one webhook. Its id is the `webhook-id` of every try."""

    class Status(models.TextChoices):
        PENDING = "pending", _("보내는 중")
        DELIVERED = "delivered", _("전달됨")
        FAILED = "failed", _("전달하지 못함")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.CharField(max_length=40)
    payload = models.JSONField()
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)
    next_try_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["webhook", "-created_at"])]

    @property
    def event_label(self) -> str:
        return str(dict(EventType.choices).get(self.event) or _("시험 삼아 보냄"))

    @property
    def problem(self) -> str:
        """Of the last try, in words."""
        attempts = list(self.attempts.all())
        return attempts[-1].get_problem_display() if attempts else ""


class Attempt(TenantModel):
    """The receiver's reply is not kept: showing it would let a school read any address that we reach."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    status_code = models.PositiveSmallIntegerField(null=True)
    problem = models.CharField(max_length=20, choices=Problem, blank=True)
    milliseconds = models.PositiveIntegerField()

    class Meta:
        ordering = ["created_at"]
