from django.urls import path

from apps.search import api as routes
from apps.search import views

pages = [path("search", views.search_page, name="search")]
api = [path("search", routes.Search.as_view(), name="api-search")]
