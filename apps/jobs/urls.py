from django.urls import path

from apps.jobs.events import member_events
from apps.jobs.sockets import StreamSocket

pages = [path("streams/<uuid:stream_id>/events", member_events, name="stream-events")]
sockets = [path("o/<slug:slug>/streams", StreamSocket.as_asgi(), name="streams-socket")]
