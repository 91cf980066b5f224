"""The page of API keys."""

import uuid
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from apps.tenants import keys
from apps.tenants.actors import Actor
from apps.tenants.forms.settings import KeyForm, RotationForm
from apps.tenants.pages import checked, form_status, page, submitted
from apps.tenants.roles import Scope


def _keys_page(request: HttpRequest, form: KeyForm, secret: str | None = None) -> HttpResponse:
    context = {"form": form, "secret": secret, "keys": keys.unrevoked_keys().order_by("created_at")}
    return render(request, "tenants/keys.html", context, status=form_status(form))


@page(Scope.MANAGE, ["GET", "POST"])
def api_keys(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = KeyForm(submitted(request))
    if not form.is_valid():
        return _keys_page(request, form)
    days = form.cleaned_data.pop("days")
    expires_at = timezone.now() + timedelta(days=days) if days else None
    secret = keys.create_key(actor, expires_at=expires_at, **form.cleaned_data)[1]
    return _keys_page(request, KeyForm(), secret)


@page(Scope.MANAGE, ["POST"])
def rotate_key(request: HttpRequest, actor: Actor, key_id: uuid.UUID) -> HttpResponse:
    secret = keys.rotate_key(actor, key_id, **checked(RotationForm(request.POST)))[1]
    return _keys_page(request, KeyForm(), secret)


@page(Scope.MANAGE, ["POST"])
def revoke_key(request: HttpRequest, actor: Actor, key_id: uuid.UUID) -> HttpResponse:
    keys.revoke_key(actor, key_id)
    return redirect("keys", actor.organization.slug)
