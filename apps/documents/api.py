"""The document and collection routes."""

import uuid

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.documents import actions, collections
from apps.documents.access import readable_collections, readable_documents
from apps.documents.downloads import original_file
from apps.documents.serializers import (
    ChunkSerializer,
    CollectionChangeSerializer,
    CollectionSerializer,
    DocumentChangeSerializer,
    DocumentFilterSerializer,
    DocumentSerializer,
    UploadSerializer,
)
from apps.jobs.waiting import PREFER, wait_as_preferred
from apps.tenants.api.schema import PAGE_PARAMETERS, page_of
from apps.tenants.api.views import TenantView
from apps.tenants.refusals import one
from apps.tenants.roles import Scope


class _LibraryView(TenantView):
    scope = Scope.READ_DOCUMENTS
    writing_scope = Scope.WRITE_DOCUMENTS


class Documents(_LibraryView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="documents_list",
        parameters=[*PAGE_PARAMETERS, DocumentFilterSerializer],
        responses=page_of(DocumentSerializer),
    )
    def get(self, request: Request) -> Response:
        wanted = self.validated(DocumentFilterSerializer, request.query_params)
        documents = readable_documents(self.actor).filter(**wanted).prefetch_related("versions")
        return self.paged(documents, DocumentSerializer)

    @extend_schema(
        request=UploadSerializer,
        parameters=[PREFER],
        responses={200: DocumentSerializer, 202: DocumentSerializer},
    )
    def post(self, request: Request) -> Response:
        document = actions.upload_document(self.actor, **self.validated(UploadSerializer))
        documents = readable_documents(self.actor).prefetch_related("versions")
        done = wait_as_preferred(
            request, document.stream_id, lambda: one(documents, id=document.id).latest.is_settled
        )
        return Response(
            DocumentSerializer(one(documents, id=document.id)).data, 200 if done else 202
        )


class OneDocument(_LibraryView):
    @extend_schema(responses=DocumentSerializer)
    def get(self, request: Request, document_id: uuid.UUID) -> Response:
        documents = readable_documents(self.actor).prefetch_related("versions")
        return Response(DocumentSerializer(one(documents, id=document_id)).data)

    @extend_schema(request=DocumentChangeSerializer, responses=DocumentSerializer)
    def patch(self, request: Request, document_id: uuid.UUID) -> Response:
        document = actions.change_document(
            self.actor, document_id, **self.validated(DocumentChangeSerializer)
        )
        return Response(DocumentSerializer(document).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, document_id: uuid.UUID) -> Response:
        actions.delete_document(self.actor, document_id)
        return Response(status=204)


class DocumentChunks(_LibraryView):
    @extend_schema(parameters=PAGE_PARAMETERS, responses=page_of(ChunkSerializer))
    def get(self, request: Request, document_id: uuid.UUID) -> Response:
        document = one(readable_documents(self.actor), id=document_id)
        return self.paged(document.latest.chunks.all(), ChunkSerializer, "position")


class DocumentFile(_LibraryView):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, document_id: uuid.UUID) -> FileResponse:
        return original_file(one(readable_documents(self.actor), id=document_id).latest)


class Collections(_LibraryView):
    @extend_schema(
        operation_id="collections_list",
        parameters=PAGE_PARAMETERS,
        responses=page_of(CollectionSerializer),
    )
    def get(self, request: Request) -> Response:
        return self.paged(readable_collections(self.actor), CollectionSerializer, "created_at")

    @extend_schema(request=CollectionChangeSerializer, responses={201: CollectionSerializer})
    def post(self, request: Request) -> Response:
        collection = collections.create_collection(
            self.actor, **self.validated(CollectionChangeSerializer)
        )
        return Response(CollectionSerializer(collection).data, 201)


class OneCollection(_LibraryView):
    @extend_schema(responses=CollectionSerializer)
    def get(self, request: Request, collection_id: uuid.UUID) -> Response:
        return Response(
            CollectionSerializer(one(readable_collections(self.actor), id=collection_id)).data
        )

    @extend_schema(request=CollectionChangeSerializer, responses=CollectionSerializer)
    def put(self, request: Request, collection_id: uuid.UUID) -> Response:
        one(readable_collections(self.actor), id=collection_id)
        changed = collections.change_collection(
            self.actor, collection_id, **self.validated(CollectionChangeSerializer)
        )
        return Response(CollectionSerializer(changed).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, collection_id: uuid.UUID) -> Response:
        collections.delete_collection(self.actor, collection_id)
        return Response(status=204)
