"""Plain-text mail, and the links in it."""

from django.conf import settings
from django.core.mail import send_mail

from apps.language.text import one_line


def absolute(path: str) -> str:
    """From the operator's setting, never from a request's Host header."""
    return f"{settings.BASE_URL}{path}"


def send(to: str, subject: str, body: str) -> None:
    """Raises OSError if the mail server does not take it."""
    send_mail(one_line(subject), body, None, [to])
