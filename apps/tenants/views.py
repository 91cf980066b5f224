"""The choice of organisation, and its settings pages."""

import uuid
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from apps.tenants import directory, keys
from apps.tenants.actors import Actor, memberships_of
from apps.tenants.forms import CounsellorsForm, DepartmentForm, KeyForm
from apps.tenants.models import ApiKey, Department, Membership, User
from apps.tenants.pages import form_status, page, submitted
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Scope


@login_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    memberships = memberships_of(cast(User, request.user))
    if len(memberships) == 1 and "choose" not in request.GET:
        return redirect("ask", memberships[0].organization.slug)
    return render(request, "tenants/organizations.html", {"memberships": memberships})


@page(Scope.MANAGE, ["GET", "POST"])
def departments(
    request: HttpRequest, actor: Actor, department_id: uuid.UUID | None = None
) -> HttpResponse:
    edited = one(Department.objects.all(), id=department_id) if department_id else None
    form = DepartmentForm(submitted(request), instance=edited)
    if form.is_valid():
        directory.save_department(actor, form.save(commit=False))
        messages.success(request, _("저장했습니다."))
        return redirect("departments", actor.organization.slug)
    context = {
        "form": form,
        "edited": edited,
        "departments": Department.objects.all(),
        "counsellors": CounsellorsForm(
            initial={"members": Membership.objects.filter(is_counsellor=True)}
        ),
    }
    return render(request, "tenants/departments.html", context, status=form_status(form))


@page(Scope.MANAGE, ["POST"])
def delete_department(request: HttpRequest, actor: Actor, department_id: uuid.UUID) -> HttpResponse:
    directory.delete_department(actor, department_id)
    return redirect("departments", actor.organization.slug)


@page(Scope.MANAGE, ["POST"])
def name_counsellors(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = CounsellorsForm(request.POST)
    if not form.is_valid():
        raise Refusal("invalid", _("이 기관의 교직원만 지정할 수 있습니다."))
    directory.name_counsellors(actor, form.cleaned_data["members"])
    messages.success(request, _("저장했습니다."))
    return redirect("departments", actor.organization.slug)


@page(Scope.MANAGE, ["GET", "POST"])
def api_keys(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, secret = KeyForm(submitted(request)), None
    if form.is_valid():
        secret = keys.create_key(actor, **form.cleaned_data)[1]
        form = KeyForm()
    live = ApiKey.objects.filter(revoked_at=None).order_by("created_at")
    context = {"form": form, "secret": secret, "keys": live}
    return render(request, "tenants/keys.html", context, status=form_status(form))


@page(Scope.MANAGE, ["POST"])
def revoke_key(request: HttpRequest, actor: Actor, key_id: uuid.UUID) -> HttpResponse:
    keys.revoke_key(actor, key_id)
    return redirect("keys", actor.organization.slug)
