"""Collections hold documents; a document has immutable versions; a version has chunks."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.documents import problems
from apps.documents.blocks import Standing
from apps.jobs.models import Stream
from apps.tenants.models import Membership, TenantModel, TenantRow
from apps.tenants.roles import Audience


class Collection(TenantModel):
    name = models.CharField(max_length=100)
    audience = models.CharField(max_length=20, choices=Audience, default=Audience.STAFF)
    # Where an upload goes when it names no collection. It stays staff-only.
    is_default = models.BooleanField(default=False)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["organization"],
                condition=models.Q(is_default=True),
                name="one_default_collection",
            )
        ]

    def __str__(self) -> str:
        return self.name


class CollectionReader(TenantRow):
    """One of the named people of a collection whose audience is `named`."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="readers")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")


class Document(TenantModel):
    collection = models.ForeignKey(Collection, models.RESTRICT, related_name="documents")
    title = models.CharField(max_length=255)
    metadata = models.JSONField(default=dict)
    stream = models.OneToOneField(Stream, models.CASCADE, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.title

    @property
    def latest(self) -> "Version":
        return max(self.versions.all(), key=lambda version: version.number)


def _stored_name(version: "Version", filename: str) -> str:
    return f"{version.organization_id}/{version.id}"


class Version(TenantModel):
    class Status(models.TextChoices):
        QUEUED = "queued", _("차례를 기다리는 중")
        PROCESSING = "processing", _("읽는 중")
        SEARCHABLE = "searchable", _("검색 가능, 마무리 중")
        READY = "ready", _("준비됨")
        FAILED = "failed", _("읽지 못함")

    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(default=1)
    file = models.FileField(upload_to=_stored_name)
    filename = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64, db_index=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    progress = models.PositiveSmallIntegerField(default=0)
    error_code = models.CharField(max_length=40, blank=True)
    warnings = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="one_version_number")
        ]

    @property
    def is_settled(self) -> bool:
        return self.status in (self.Status.READY, self.Status.FAILED)

    @property
    def error(self) -> dict[str, str] | None:
        return problems.described(self.error_code) if self.error_code else None

    @property
    def described_warnings(self) -> list[dict[str, object]]:
        return [warning | problems.described(**warning) for warning in self.warnings]


class Chunk(TenantModel):
    version = models.ForeignKey(Version, models.CASCADE, related_name="chunks", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()
    category = models.CharField(max_length=20)
    heading_path = ArrayField(models.TextField())
    page = models.PositiveIntegerField(null=True)
    caption = models.TextField(blank=True)
    # For a table: its header row, then one row for each line of `text`.
    table = models.JSONField(null=True)
    standing = models.CharField(max_length=20, default=Standing.IN_FORCE.value)
    entity = models.JSONField(null=True)
    human_feedback = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "position"], name="one_chunk_position")
        ]

    @property
    def source(self) -> str:
        """Where this stands, as a person would cite it: 학칙 제40조(휴학)."""
        first, *rest = self.heading_path
        appendix = [title for title in rest[:-1] if title.startswith(("부칙", "별표"))]
        return " ".join([first, *appendix, *rest[-1:]])
