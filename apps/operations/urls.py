from django.urls import path

from apps.operations import health

site = [path("readyz", health.ready, name="readyz")]
