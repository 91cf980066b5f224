"""A text that someone asked to have checked, and what the verifier said of it."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.jobs.models import Stream
from apps.tenants.models import ApiKey, Membership, TenantModel


class Verification(TenantModel):
    class Status(models.TextChoices):
        QUEUED = "queued", _("기다리는 중")
        RUNNING = "running", _("검증하는 중")
        DONE = "done", _("검증함")
        FAILED = "failed", _("검증하지 못함")

    # It is private to whoever asked, so it goes when they do.
    member = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="+")
    key = models.ForeignKey(ApiKey, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    # Null when the text is checked against the library.
    sources = models.JSONField(null=True)
    # The day whose editions it is checked against, and that 내일 is counted from. Null is today.
    as_of = models.DateField(null=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    progress = models.PositiveSmallIntegerField(default=0)
    claims = models.JSONField(default=list)
    scores = models.JSONField(default=dict)
    stream = models.OneToOneField(Stream, models.CASCADE, related_name="+")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["member", "-created_at"])]

    @property
    def is_finished(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.FAILED)

    @property
    def passed(self) -> bool:
        return bool(self.claims) and self.scores["supported"] == len(self.claims)
