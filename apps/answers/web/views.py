"""Ask, read an answer, and look back over questions."""

import uuid

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.answers import actions
from apps.answers.access import attempts_of, own_answers
from apps.answers.delivery import ratings
from apps.answers.web import display
from apps.documents.access import versions_in_force
from apps.tenants.actors import Actor
from apps.tenants.pages import is_fragment_request, page
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Scope

_PER_PAGE = 30
_RECENT = 5


@page(Scope.ASK, ["GET", "POST"])
def ask(request: HttpRequest, actor: Actor) -> HttpResponse:
    question, refusal = request.POST.get("question", ""), None
    follows = request.POST.get("follows", "").replace("\0", "")
    if request.method == "POST":
        try:
            asked = actions.ask(actor, question, conversation_id=_conversation(actor, follows))
            return redirect("answer", actor.organization.slug, asked.id)
        except Refusal as error:
            refusal = error
    context = {
        "question": question.replace("\0", ""),
        "refusal": refusal,
        "follows": follows,
        "who_reads": display.who_reads(actor),
        "example": display.example(actor),
        "answers": own_answers(actor).order_by("-created_at")[:_RECENT],
        "news": own_answers(actor).filter(news_is_unread=True).order_by("-created_at")[:_RECENT],
        "has_documents": versions_in_force(actor).exists(),
    }
    return render(request, "answers/ask.html", context, status=refusal.status if refusal else 200)


def _conversation(actor: Actor, answer_id: str) -> str:
    """A new one, if the answer that is followed up has been deleted meanwhile."""
    try:
        earlier = own_answers(actor).filter(id=uuid.UUID(answer_id)).first()
    except ValueError:
        return ""
    return earlier.conversation_id if earlier else ""


@page(Scope.ASK)
def answer(request: HttpRequest, actor: Actor, answer_id: uuid.UUID) -> HttpResponse:
    found = one(
        own_answers(actor).select_related("stream").prefetch_related("citations"), id=answer_id
    )
    if found.news_is_unread:
        own_answers(actor).filter(id=found.id, news=found.news).update(news_is_unread=False)
    context = display.answer_context(actor, found) | {
        "attempts": attempts_of(actor, found),
        "passage_route": "passage",
        "follows": found.id,
    }
    return render(
        request,
        "answers/_answer.html" if is_fragment_request(request) else "answers/answer.html",
        context,
    )


@page(Scope.ASK, ["POST"])
def rate(request: HttpRequest, actor: Actor, answer_id: uuid.UUID) -> HttpResponse:
    helpful, comment = request.POST.get("helpful") == "yes", request.POST.get("comment", "")
    ratings.rate(actor, own_answers(actor), answer_id, helpful, comment)
    return redirect("answer", actor.organization.slug, answer_id)


@page(Scope.ASK)
def source(request: HttpRequest, actor: Actor, answer_id: uuid.UUID, cited: int) -> HttpResponse:
    context = display.source_context(actor, one(own_answers(actor), id=answer_id), cited)
    return render(request, "answers/source.html", context | {"passage_route": "passage"})


@page(Scope.ASK)
def history(request: HttpRequest, actor: Actor) -> HttpResponse:
    answers = Paginator(own_answers(actor).order_by("-created_at"), _PER_PAGE)
    return render(
        request, "answers/history.html", {"answers": answers.get_page(request.GET.get("page"))}
    )
