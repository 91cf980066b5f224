"""Edit a set by hand: a new one, a stored one, or one in an import's preview."""

import uuid
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from apps.exams import imports, sets
from apps.exams.access import own_imports, readable_sets
from apps.exams.content import Content
from apps.exams.importing.drafts import DraftSet
from apps.exams.pages import editing
from apps.exams.pages.studio import to_set
from apps.tenants.actors import Actor
from apps.tenants.pages import page
from apps.tenants.refusals import NotFound, Refusal, one
from apps.tenants.roles import Scope


def _edit(
    request: HttpRequest, draft: DraftSet, save: Callable[[DraftSet], HttpResponse], **context: Any
) -> HttpResponse:
    """A refusal shows the form again with all that was typed."""
    fields, status = editing.fields_of(draft), 200
    if request.method == "POST":
        fields = editing.typed_fields(request.POST)
        try:
            if "add" not in request.POST:
                return save(editing.draft_of(fields))
        except Refusal as refusal:
            context["problem"], status = refusal.message, refusal.status
        # Having been told of a newer revision, the teacher may save over it.
        if status != 409:
            context["base"] = request.POST.get("base", "")
    context |= {
        "draft": editing.shown(fields),
        "is_adding": "add" in request.POST,
        **editing.OPTIONS,
    }
    return render(request, "exams/editor.html", context, status=status)


def _filing(draft: DraftSet) -> dict[str, Any]:
    return {"year": draft.year, "month": draft.month, "field": draft.field}


@page(Scope.EXAMS, ("GET", "POST"))
def new_set(request: HttpRequest, actor: Actor) -> HttpResponse:
    def save(draft: DraftSet) -> HttpResponse:
        return to_set(actor, sets.write_set(actor, draft.content, **_filing(draft)).id)

    return _edit(request, DraftSet(Content()), save, has_map=True)


@page(Scope.EXAMS, ("GET", "POST"))
def stored_set(request: HttpRequest, actor: Actor, set_id: uuid.UUID) -> HttpResponse:
    exam_set = one(readable_sets(actor), id=set_id)

    def save(draft: DraftSet) -> HttpResponse:
        typed = request.POST.get("base", "")[:9]
        base = int(typed) if typed.isdecimal() else None
        return to_set(actor, sets.edit_set(actor, set_id, draft.content, base, **_filing(draft)).id)

    draft = DraftSet(exam_set.content, exam_set.year, exam_set.month, exam_set.field)
    base = exam_set.current.number if exam_set.current else 0
    return _edit(request, draft, save, exam_set=exam_set, base=base, has_map=True)


@page(Scope.EXAMS, ("GET", "POST"))
def previewed_set(
    request: HttpRequest, actor: Actor, import_id: uuid.UUID, number: int
) -> HttpResponse:
    upload = one(own_imports(actor), id=import_id)
    if not 1 <= number <= len(upload.sets):
        raise NotFound

    def save(draft: DraftSet | None) -> HttpResponse:
        imports.correct_one(actor, import_id, number, draft)
        return redirect("exam-import", actor.organization.slug, import_id)

    if "drop" in request.POST:
        return save(None)
    return _edit(request, DraftSet.of(upload.sets[number - 1]), save, upload=upload)


@page(Scope.EXAMS, ("POST",))
def figure(request: HttpRequest, actor: Actor, set_id: uuid.UUID) -> HttpResponse:
    """Answers with the tag for the editor to insert."""
    one(readable_sets(actor), id=set_id)
    if not (file := request.FILES.get("file")):
        raise Refusal("invalid", _("파일을 골라 주세요."))
    name = sets.add_figure(actor, set_id, file.read(sets.MOST_FIGURE_BYTES + 1))
    return HttpResponse(f"<figure {name}>", "text/plain")
