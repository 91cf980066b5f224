from django.urls import path

from apps.review.corrections import api as chunks
from apps.review.corrections import table_views, verified_views, views
from apps.review.corrections import verified_api as verified

pages = [
    path("review/corrections", views.corrected, name="corrections"),
    path("review/corrections/<uuid:chunk_id>", views.correct, name="correct"),
    path("review/corrections/<uuid:chunk_id>/preview", views.preview, name="correction-preview"),
    path("review/corrections/<uuid:chunk_id>/table", table_views.mend, name="mend-table"),
    path("review/<uuid:item_id>/publish", verified_views.publish, name="review-publish"),
    path("review/verified", verified_views.verified_answers, name="verified-answers"),
    path("review/verified/new", verified_views.write, name="verified-new"),
    path("review/verified/<uuid:verified_id>", verified_views.write, name="verified-answer"),
    path(
        "review/verified/<uuid:verified_id>/retire",
        verified_views.take_down,
        name="verified-retire",
    ),
]
api = [
    path("corrections", chunks.Corrected.as_view(), name="api-corrections"),
    path("chunks/<uuid:chunk_id>/feedback", chunks.Feedback.as_view(), name="api-feedback"),
    path(
        "chunks/<uuid:chunk_id>/feedback/previews",
        chunks.FeedbackPreview.as_view(),
        name="api-feedback-preview",
    ),
    path("chunks/<uuid:chunk_id>/entity", chunks.ChunkEntity.as_view(), name="api-entity"),
    path("chunks/<uuid:chunk_id>/corrections", chunks.History.as_view(), name="api-chunk-history"),
    path(
        "reviews/<uuid:item_id>/publication",
        verified.Publication.as_view(),
        name="api-review-publication",
    ),
    path("verified-answers", verified.VerifiedAnswers.as_view(), name="api-verified-answers"),
    path("verified-answers/imports", verified.FaqImports.as_view(), name="api-faq-imports"),
    path(
        "verified-answers/<uuid:verified_id>",
        verified.OneVerifiedAnswer.as_view(),
        name="api-verified-answer",
    ),
]
