"""How django-allauth behaves here."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from apps.tenants.invitations import find_invitation
from apps.tenants.join_codes import find_join_code
from apps.tenants.refusals import Refusal

logger = logging.getLogger(__name__)

# What a visitor last opened. Either lets them make an account while sign-up is closed.
INVITATION_IN_SESSION, JOIN_CODE_IN_SESSION = "invitation", "join_code"


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        if settings.SIGNUP_IS_OPEN:
            return True
        for name, find in (
            (INVITATION_IN_SESSION, find_invitation),
            (JOIN_CODE_IN_SESSION, find_join_code),
        ):
            try:
                find(request.session.get(name, ""))
            except Refusal:
                continue
            return True
        return False

    def format_email_subject(self, subject: str) -> str:
        return f"[{_('교정')}] {subject}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        # A mail server that is down must not stop a sign-up, or tell which addresses have accounts.
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Could not send %s: %s", template_prefix, type(error).__name__)
