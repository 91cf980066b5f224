"""Questions, their answers, and the quotes that the answers rest on."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.documents.models import Chunk
from apps.jobs.models import Stream
from apps.tenants.models import ApiKey, Membership, TenantModel, TenantRow
from apps.tenants.roles import Audience


class Answer(TenantModel):
    class Status(models.TextChoices):
        QUEUED = "queued", _("기다리는 중")
        RUNNING = "running", _("찾는 중")
        ANSWERED = "answered", _("답변")
        NOT_FOUND = "not_found", _("찾지 못함")
        HELD = "held", _("확인 중")
        FAILED = "failed", _("답하지 못함")

    class Stage(models.TextChoices):
        QUEUED = "queued", _("질문을 받았습니다")
        SEARCHING = "searching", _("관련 규정을 찾고 있습니다")
        READING = "reading", _("답이 되는 문장을 고르고 있습니다")

    member = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+")
    audience = models.CharField(max_length=20, choices=Audience)
    language = models.CharField(max_length=10, default="ko")
    question = models.TextField()
    # It discloses harm. Only the asker and the named counsellors may read it.
    is_sensitive = models.BooleanField(default=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.QUEUED)
    body = models.TextField(blank=True)
    # As they stood when it was asked: help lines, the department to ask, and nearby passages.
    help_lines = models.JSONField(default=list)
    contact = models.JSONField(null=True)
    related = models.JSONField(default=list)
    claims = models.JSONField(default=list)
    scores = models.JSONField(default=dict)
    stream = models.OneToOneField(Stream, models.CASCADE, related_name="+")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["member", "-created_at"])]

    @property
    def is_finished(self) -> bool:
        return self.status not in (self.Status.QUEUED, self.Status.RUNNING)


class Citation(TenantRow):
    class Layer(models.TextChoices):
        HUMAN_FEEDBACK = "human_feedback"
        ENTITY = "entity"
        TEXT = "text"

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="citations")
    number = models.PositiveSmallIntegerField()
    # The quote and its source outlive a deleted document; only the link is lost.
    chunk = models.ForeignKey(Chunk, models.SET_NULL, null=True, related_name="+")
    document_id = models.UUIDField()
    source = models.TextField()
    page = models.PositiveIntegerField(null=True)
    layer = models.CharField(max_length=20, choices=Layer, default=Layer.TEXT)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    quote = models.TextField()

    class Meta:
        ordering = ["number"]
