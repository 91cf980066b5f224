from django.urls import path

from apps.jobs.sockets import StreamSocket

sockets = [path("o/<slug:slug>/streams", StreamSocket.as_asgi(), name="streams-socket")]
