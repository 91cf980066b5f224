from django.urls import path

from apps.checks import api as routes
from apps.checks import views
from apps.checks.actions import own_verifications
from apps.jobs.events import events_view
from apps.tenants.roles import Scope

pages = [
    path("checks", views.check, name="check"),
    path("checks/<uuid:verification_id>", views.verification, name="verification"),
    path("checks/<uuid:verification_id>/delete", views.delete, name="delete-verification"),
]
api = [
    path("verifications", routes.Verifications.as_view(), name="api-verifications"),
    path(
        "verifications/<uuid:verification_id>",
        routes.OneVerification.as_view(),
        name="api-verification",
    ),
    path(
        "verifications/<uuid:verification_id>/events",
        events_view(Scope.VERIFY, own_verifications),
        name="api-verification-events",
    ),
]
