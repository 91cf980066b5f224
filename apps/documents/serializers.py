"""Documents, collections and chunks as the API shows and takes them."""

import json
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.documents.models import Chunk, Collection, Document, Version
from apps.language.text import one_line
from apps.tenants.roles import Audience

_MOST_METADATA = 50


class MetadataField(serializers.DictField):
    """Short strings by name. A multipart form sends them as one JSON string."""

    child = serializers.CharField(max_length=500, allow_blank=True)

    def get_value(self, dictionary: Any) -> Any:
        return dictionary.get(self.field_name, serializers.empty)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        if isinstance(data, str):
            try:
                data = json.loads(data)
            except (ValueError, RecursionError):
                self.fail("not_a_dict", input_type="str")
        fields = super().to_internal_value(data)
        if len(fields) > _MOST_METADATA or any(len(name) > 100 for name in fields):
            raise serializers.ValidationError(
                _("항목은 50개까지, 이름은 100자까지 쓸 수 있습니다.")
            )
        return {one_line(name): one_line(value) for name, value in fields.items()}


class ProblemSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    pages = serializers.ListField(child=serializers.IntegerField(), required=False)


class DocumentSerializer(serializers.ModelSerializer[Document]):
    filename = serializers.CharField(source="latest.filename")
    status = serializers.ChoiceField(Version.Status.values, source="latest.status")
    progress = serializers.IntegerField(source="latest.progress")
    error = ProblemSerializer(source="latest.error", allow_null=True)
    warnings = ProblemSerializer(source="latest.described_warnings", many=True)
    metadata = MetadataField()

    class Meta:
        model = Document
        fields = [
            "id",
            "title",
            "filename",
            "collection",
            "metadata",
            "status",
            "progress",
            "error",
            "warnings",
            "created_at",
            "updated_at",
        ]


class DocumentChangeSerializer(serializers.Serializer[Any]):
    collection = serializers.UUIDField(required=False, source="collection_id")
    metadata = MetadataField(required=False)


class UploadSerializer(DocumentChangeSerializer):
    file = serializers.FileField(allow_empty_file=True)


class DocumentFilterSerializer(serializers.Serializer[Any]):
    collection = serializers.UUIDField(required=False)


class ChunkSerializer(serializers.ModelSerializer[Chunk]):
    class Meta:
        model = Chunk
        fields = [
            "id",
            "text",
            "heading_path",
            "page",
            "category",
            "caption",
            "entity",
            "human_feedback",
        ]


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    class Meta:
        model = Collection
        fields = ["id", "name", "audience", "allows_writing_model", "created_at"]


class CollectionChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100)
    # People are named on the collection's page; a key is never one of them.
    audience = serializers.ChoiceField(
        [Audience.PUBLIC, Audience.STUDENTS, Audience.STAFF], default=Audience.STAFF
    )
    allows_writing_model = serializers.BooleanField(required=False)
