from django.urls import path

from apps.tenants import views

site = [path("", views.home, name="home")]
pages = [
    path("settings/departments", views.departments, name="departments"),
    path("settings/departments/<uuid:department_id>", views.departments, name="department"),
    path(
        "settings/departments/<uuid:department_id>/delete",
        views.delete_department,
        name="department-delete",
    ),
    path("settings/counsellors", views.name_counsellors, name="counsellors"),
    path("settings/keys", views.api_keys, name="keys"),
    path("settings/keys/<uuid:key_id>/revoke", views.revoke_key, name="key-revoke"),
]
