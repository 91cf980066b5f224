"""Answers that staff have approved for reuse, and the questions that they answer."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pgvector.django import HalfVectorField

from apps.grounding.claims import CITATION_MARK
from apps.tenants.models import ApiKey, Membership, TenantModel, TenantRow
from apps.tenants.roles import Audience


class VerifiedAnswer(TenantModel):
    class Status(models.TextChoices):
        PUBLISHED = "published", _("게시 중")
        SUSPENDED = "suspended", _("근거가 바뀌어 멈춤")
        RETIRED = "retired", _("내림")

    question = models.TextField()
    question_key = models.TextField()
    # A `Proposal`: its text, citations and claims.
    data = models.JSONField()
    # By lineage, each cited chunk's id and a digest of what it said. Empty if it cites none.
    sources = models.JSONField(default=dict)
    documents = ArrayField(models.UUIDField(), default=list)
    audience = models.CharField(max_length=20, choices=Audience)
    # The last day on which it is given.
    expires_on = models.DateField(null=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.PUBLISHED)
    member = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    @property
    def text(self) -> str:
        return str(self.data["text"])

    @property
    def plain_text(self) -> str:
        return CITATION_MARK.sub("", self.text)

    @property
    def other_wordings(self) -> list[str]:
        return [variant.text for variant in self.variants.all() if variant.text != self.question]

    @property
    def has_expired(self) -> bool:
        return bool(self.expires_on and self.expires_on < timezone.localdate())


class Variant(TenantRow):
    """One wording of the question, the main one included."""

    verified = models.ForeignKey(VerifiedAnswer, models.CASCADE, related_name="variants")
    text = models.TextField()
    vector = HalfVectorField(null=True)
    vector_model = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["id"]
