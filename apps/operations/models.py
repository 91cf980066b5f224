"""An organisation's export, from the request for it until it expires."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.tenants.models import TenantModel


def _stored_name(export: "Export", filename: str) -> str:
    return f"{export.organization_id}/export-{export.id}"


class Export(TenantModel):
    class Status(models.TextChoices):
        QUEUED = "queued", _("만드는 중")
        READY = "ready", _("준비됨")
        FAILED = "failed", _("만들지 못함")

    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    file = models.FileField(upload_to=_stored_name, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    # It holds a question that discloses harm, which only the readers of disclosures may read.
    is_sensitive = models.BooleanField(default=False)

    class Meta:
        ordering = ["-created_at"]
