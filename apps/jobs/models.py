"""Durable jobs and their events. PostgreSQL is the record; Redis only wakes things up."""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.tenants.models import Membership, TenantModel, TenantRow


class Stream(TenantModel):
    """The numbered events about one thing, such as a document or an answer, whose id it shares."""

    last_number = models.PositiveIntegerField(default=0)
    # Who may watch: this member, and everyone who holds this scope.
    member = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    scope = models.CharField(max_length=40, blank=True)


class Event(TenantRow):
    stream = models.ForeignKey(Stream, models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=40)
    data = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stream", "number"], name="one_event_number")
        ]


class Job(TenantModel):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=60)
    lane = models.CharField(max_length=20)
    subject_id = models.UUIDField(db_index=True)
    payload = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    stream = models.ForeignKey(Stream, models.CASCADE, null=True, related_name="jobs")
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    # `attempt` only grows, and fences off a worker that lost its lease. `tries` restarts on resume.
    attempt = models.PositiveIntegerField(default=0)
    tries = models.PositiveIntegerField(default=0)
    # When a queued job may start, or when a running job's lease ends.
    due_at = models.DateTimeField(default=timezone.now)
    error = models.CharField(max_length=200, blank=True)
    finished_at = models.DateTimeField(null=True)
    request_id = models.CharField(max_length=64, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("멈춘 작업")
        indexes = [
            models.Index(fields=["finished_at"], name="jobs_finished"),
            models.Index(
                fields=["due_at"],
                name="jobs_due",
                condition=models.Q(status__in=["queued", "running"]),
            ),
        ]


class Step(TenantRow):
    """The output of a finished step, which a later attempt takes instead of doing it again."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps", db_index=False)
    name = models.CharField(max_length=200)
    output = models.JSONField(null=True, encoder=DjangoJSONEncoder)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "name"], name="one_step_name")]
