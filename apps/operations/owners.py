"""What only an owner may do, and no admin or key."""

from django.utils.translation import gettext as _

from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Role


def is_owner(actor: Actor) -> bool:
    return actor.membership is not None and actor.membership.role == Role.OWNER


def require_owner(actor: Actor) -> None:
    if not is_owner(actor):
        raise Refusal("forbidden", _("기관의 소유자만 할 수 있습니다."), 403)
