from django.urls import path

from apps.documents import api as routes
from apps.documents import views

pages = [
    path("library", views.library, name="library"),
    path("library/upload", views.upload, name="upload"),
    path("documents/<uuid:document_id>", views.document, name="document"),
    path("documents/<uuid:document_id>/row", views.document_row, name="document-row"),
    path("documents/<uuid:document_id>/file", views.download, name="document-file"),
    path("documents/<uuid:document_id>/move", views.move, name="document-move"),
    path("documents/<uuid:document_id>/delete", views.delete, name="document-delete"),
    path("passages/<uuid:chunk_id>", views.passage, name="passage"),
    path("collections/new", views.collection, name="collection-new"),
    path("collections/<uuid:collection_id>", views.collection, name="collection"),
    path(
        "collections/<uuid:collection_id>/delete", views.delete_collection, name="collection-delete"
    ),
]
api = [
    path("documents", routes.Documents.as_view(), name="api-documents"),
    path("documents/<uuid:document_id>", routes.OneDocument.as_view(), name="api-document"),
    path(
        "documents/<uuid:document_id>/chunks",
        routes.DocumentChunks.as_view(),
        name="api-document-chunks",
    ),
    path(
        "documents/<uuid:document_id>/file", routes.DocumentFile.as_view(), name="api-document-file"
    ),
    path("collections", routes.Collections.as_view(), name="api-collections"),
    path("collections/<uuid:collection_id>", routes.OneCollection.as_view(), name="api-collection"),
]
