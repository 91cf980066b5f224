from django.urls import path

from apps.search import api as routes
from apps.search import views
from apps.search.amendments import api as amendment_routes
from apps.search.amendments import views as amendment_views
from apps.search.glossary import api as glossary_routes
from apps.search.glossary import views as glossary_views

pages = [
    path("search", views.search_page, name="search"),
    path("glossary", glossary_views.glossary, name="glossary"),
    path("glossary/<uuid:term_id>", glossary_views.glossary, name="glossary-entry"),
    path("glossary/<uuid:term_id>/delete", glossary_views.delete_entry, name="glossary-delete"),
    path("amendments", amendment_views.amendments, name="amendments"),
    path("amendments/<uuid:amendment_id>", amendment_views.decide, name="amendment-decide"),
]
api = [
    path("amendments", amendment_routes.Amendments.as_view(), name="api-amendments"),
    path(
        "amendments/<uuid:amendment_id>",
        amendment_routes.OneAmendment.as_view(),
        name="api-amendment",
    ),
    path("search", routes.Search.as_view(), name="api-search"),
    path("glossary", glossary_routes.Entries.as_view(), name="api-glossary"),
    path(
        "glossary/built-in", glossary_routes.BuiltInEntries.as_view(), name="api-glossary-built-in"
    ),
    path("glossary/<uuid:term_id>", glossary_routes.OneEntry.as_view(), name="api-glossary-entry"),
]
