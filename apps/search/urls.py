from django.urls import path

from apps.search import api as routes
from apps.search import views
from apps.search.glossary import api as glossary_routes
from apps.search.glossary import views as glossary_views

pages = [
    path("search", views.search_page, name="search"),
    path("glossary", glossary_views.glossary, name="glossary"),
    path("glossary/<uuid:term_id>", glossary_views.glossary, name="glossary-entry"),
    path("glossary/<uuid:term_id>/delete", glossary_views.delete_entry, name="glossary-delete"),
]
api = [
    path("search", routes.Search.as_view(), name="api-search"),
    path("glossary", glossary_routes.Entries.as_view(), name="api-glossary"),
    path(
        "glossary/built-in", glossary_routes.BuiltInEntries.as_view(), name="api-glossary-built-in"
    ),
    path("glossary/<uuid:term_id>", glossary_routes.OneEntry.as_view(), name="api-glossary-entry"),
]
