"""The web server's entry point: Django for HTTP, Channels for sockets."""

from django.core.asgi import get_asgi_application

django_application = get_asgi_application()

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from apps.jobs.sockets import same_origin_only  # noqa: E402
from config.body_limit import limit_body  # noqa: E402
from config.urls import socket_patterns  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": limit_body(django_application),
        "websocket": same_origin_only(AuthMiddlewareStack(URLRouter(socket_patterns))),
    }
)
