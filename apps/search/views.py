"""The search page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.search.retrieval import search
from apps.tenants.actors import Actor
from apps.tenants.pages import page
from apps.tenants.roles import Scope


@page(Scope.SEARCH)
def search_page(request: HttpRequest, actor: Actor) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    hits = search(actor, text).hits if text else []
    return render(request, "search/search.html", {"text": text, "hits": hits})
