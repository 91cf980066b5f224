"""The question page for parents: no sign-in, and only the collections opened to everyone."""

import functools
import secrets
import uuid
from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from apps.answers import actions
from apps.answers.access import link_digest, linked_answer
from apps.answers.delivery import ratings
from apps.answers.models import Answer, AnswerSettings
from apps.answers.web import display
from apps.documents.passages import passage_page, passage_picture
from apps.tenants import rates
from apps.tenants.actors import Actor
from apps.tenants.models import Organization
from apps.tenants.pages import View, is_fragment_request, open_page
from apps.tenants.refusals import NotFound, Refusal, one
from apps.tenants.roles import READER_SCOPES, Audience
from apps.tenants.scope import tenant_scope

# One browser gets little. One address gets enough for a hall of parents who have all scanned the
# code on the school's Wi-Fi, and `visitors.py` bounds what all of them ask in a day.
PER_BROWSER, PER_ADDRESS, _WINDOW_SECONDS = 20, 1000, 600


def _public(methods: Sequence[str] = ("GET",)) -> Callable[[View], View]:
    """Whoever is signed in, the view gets a visitor."""

    def decorate(view: View) -> View:
        @open_page(methods)
        @functools.wraps(view)
        def entered(request: HttpRequest, slug: str, **ids: Any) -> HttpResponseBase:
            organization = one(Organization.objects.all(), slug=slug)
            with tenant_scope(organization.id):
                if not AnswerSettings.current().has_public_page:
                    raise NotFound
                response = view(request, Actor(organization, Audience.PUBLIC, READER_SCOPES), **ids)
            response["X-Robots-Tag"] = "noindex"
            return response

        return entered

    return decorate


def _frame(visitor: Actor) -> dict[str, Any]:
    """What a template that members see too needs, to keep a visitor on the public pages."""
    return {
        "school": visitor.organization,
        "slug": visitor.organization.slug,
        "passage_route": "public-passage",
        "picture_route": "public-picture",
    }


def _render(
    request: HttpRequest, visitor: Actor, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    return render(request, f"answers/{template}.html", context | _frame(visitor), status=status)


def _form(visitor: Actor) -> dict[str, Any]:
    return {"who_reads": display.who_reads(visitor), "example": display.example(visitor)}


def _admit(request: HttpRequest, visitor: Actor) -> None:
    bucket = f"public.{visitor.organization.id}"
    # The CSRF cookie already tells browsers apart, so visitors get no other.
    if browser := request.META.get("CSRF_COOKIE"):
        rates.limit(f"{bucket}.browser.{browser}", PER_BROWSER, _WINDOW_SECONDS)
    rates.limit(f"{bucket}.address.{rates.address_of(request)}", PER_ADDRESS, _WINDOW_SECONDS)


def _ask(request: HttpRequest, visitor: Actor, conversation_id: str = "") -> HttpResponse:
    question, secret = request.POST.get("question", ""), secrets.token_urlsafe(24)
    try:
        actions.ask(
            visitor,
            question,
            conversation_id=conversation_id,
            link_digest=link_digest(secret),
            admit=lambda: _admit(request, visitor),
        )
    except Refusal as refusal:
        response = _render(
            request,
            visitor,
            "public_ask",
            refusal.status,
            refusal=refusal,
            question=question.replace("\0", ""),
            **_form(visitor),
        )
        for name, value in refusal.headers.items():
            response[name] = value
        return response
    return redirect("public-answer", visitor.organization.slug, secret)


@_public(["GET", "POST"])
def ask(request: HttpRequest, visitor: Actor) -> HttpResponse:
    if request.method == "POST":
        return _ask(request, visitor)
    return _render(request, visitor, "public_ask", **_form(visitor))


@_public(["GET", "POST"])
def answer(request: HttpRequest, visitor: Actor, link: str) -> HttpResponse:
    found = linked_answer(link)
    if "helpful" in request.POST:
        _admit(request, visitor)
        helpful, comment = request.POST["helpful"] == "yes", request.POST.get("comment", "")
        ratings.rate(visitor, Answer.objects.all(), found.id, helpful, comment)
        return redirect(request.path)
    if request.method == "POST":
        return _ask(request, visitor, found.conversation_id)
    template = "_answer" if is_fragment_request(request) else "public_answer"
    return _render(request, visitor, template, **display.answer_context(visitor, found))


@_public()
def source(request: HttpRequest, visitor: Actor, link: str, cited: int) -> HttpResponse:
    context = display.source_context(visitor, linked_answer(link), cited)
    return _render(request, visitor, "source", **context)


@_public()
def passage(request: HttpRequest, visitor: Actor, chunk_id: uuid.UUID) -> HttpResponse:
    return passage_page(request, visitor, chunk_id, **_frame(visitor))


@_public()
def picture(request: HttpRequest, visitor: Actor, chunk_id: uuid.UUID) -> HttpResponse:
    return passage_picture(visitor, chunk_id)
