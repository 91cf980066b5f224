"""The keyword and vector index, the glossary and amendments. Deleting a version deletes its part."""

from typing import NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _
from pgvector.django import HalfVectorField

from apps.documents.models import Chunk, Version
from apps.tenants.models import TenantModel, TenantRow

LONGEST_WORD = 40


class Segment(TenantRow):
    """One version's part of the index, and its share of BM25's statistics."""

    version = models.OneToOneField(Version, models.CASCADE, related_name="+")
    entry_count = models.PositiveIntegerField()
    total_length = models.PositiveBigIntegerField()


class Entry(TenantRow):
    """One searchable chunk."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="entries")
    chunk = models.OneToOneField(Chunk, models.CASCADE, related_name="+")
    # No fixed size, so that an operator can move to another model.
    vector = HalfVectorField(null=True)
    vector_model = models.CharField(max_length=300, blank=True)


class Posting(TenantRow):
    """Where one term occurs in one segment, packed as `postings.OCCURRENCE`.

    Row-level security leaves GIN indexes unused, so this is a plain B-tree. Packing a segment's
    occurrences in one row makes far fewer rows to write and read than one for each chunk.
    """

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="postings")
    term = models.TextField(db_collation="C")
    occurrences = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["organization", "term", "segment"], name="posting_by_term")]


class MinedTerm(TenantRow):
    """Another name that a version gives to a term, as in 학교운영위원회(이하 "운영위원회"라 한다)."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="+")
    key = models.TextField(db_collation="C")
    official = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["organization", "key"], name="mined_term_by_key")]


class GlossaryEntry(TenantModel):
    """A school's own everyday word. With no official words, it switches a shipped entry off."""

    everyday = models.CharField(max_length=LONGEST_WORD)
    key = models.TextField(db_collation="C")
    official = ArrayField(models.CharField(max_length=LONGEST_WORD))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "key"], name="one_glossary_key")
        ]


class AmendedPlace(NamedTuple):
    chunk: Chunk
    quote: str
    value: str


class StoredAmendment(TenantModel):
    """A fact that a later notice replaces. It goes with either of the two chunks."""

    class Status(models.TextChoices):
        APPLIED = "applied", _("반영됨")
        PROPOSED = "proposed", _("확인 필요")
        DISMISSED = "dismissed", _("반영하지 않음")

    status = models.CharField(max_length=20, choices=Status)
    # Set once staff have chosen the status, which linking then leaves alone.
    decided_at = models.DateTimeField(null=True)
    # Of what the two facts say, so that it outlives a new edition of either document.
    fingerprint = models.CharField(max_length=64)
    kinds = ArrayField(models.CharField(max_length=40))
    # What it is about, in the old document's words.
    subject = models.TextField(blank=True)

    old_chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="+")
    old_layer = models.CharField(max_length=20)
    old_start = models.PositiveIntegerField()
    old_end = models.PositiveIntegerField()
    # Null for a sentence, or for the whole of a row.
    old_column = models.PositiveSmallIntegerField(null=True)
    old_quote = models.TextField()
    old_value = models.TextField()

    new_chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="+")
    new_layer = models.CharField(max_length=20)
    new_start = models.PositiveIntegerField()
    new_end = models.PositiveIntegerField()
    new_column = models.PositiveSmallIntegerField(null=True)
    new_quote = models.TextField()
    new_value = models.TextField()

    @property
    def old(self) -> AmendedPlace:
        return AmendedPlace(self.old_chunk, self.old_quote, self.old_value)

    @property
    def new(self) -> AmendedPlace:
        return AmendedPlace(self.new_chunk, self.new_quote, self.new_value)
