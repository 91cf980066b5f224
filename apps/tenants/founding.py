"""An owner's own way in: found an organisation, and be led through its first steps."""

import secrets
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.tenants import consent, rates
from apps.tenants.actors import Actor
from apps.tenants.models import (
    AuditEntry,
    Department,
    Membership,
    Organization,
    Plan,
    PrivacyNotice,
    User,
)
from apps.tenants.organizations import admit, create_organization
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Role
from apps.tenants.scope import tenant_scope

# Each new organisation brings a fresh quota.
_FOUNDED_A_DAY = 3


@transaction.atomic
def found_organization(user: User, name: str, kind: str) -> Organization:
    """On the operator's default plan, and with a notice, so that no student enters without one."""
    if not settings.SIGNUP_IS_OPEN:
        raise Refusal("signup_closed", _("지금은 새 기관의 가입을 받지 않습니다."), 403)
    rates.limit(f"founding:{user.id}", _FOUNDED_A_DAY, 24 * 3600)
    slug = f"{slugify(name)[:40].strip('-_') or kind}-{secrets.token_hex(4)}"
    organization = create_organization(name, kind, slug)
    organization.plan = Plan.objects.filter(is_default=True).first()
    organization.shows_first_steps = True
    organization.save()
    with tenant_scope(organization.id):
        owner = Actor.of_member(admit(user, Role.OWNER))
        consent.publish_notice(owner, consent.starter_notice(organization.name))
    return organization


@dataclass(frozen=True)
class FirstSteps:
    """Which are done."""

    documents: bool
    departments: bool
    people: bool
    question: bool
    own_notice: bool
    """The draft has been replaced."""

    @classmethod
    def so_far(cls) -> "FirstSteps":
        def happened(*actions: str) -> bool:
            return AuditEntry.objects.filter(action__in=actions).exists()

        return cls(
            happened("document.uploaded"),
            Department.objects.exists(),
            Membership.objects.count() > 1 or happened("invitation.created", "join_code.created"),
            happened("question.asked"),
            PrivacyNotice.objects.filter(number__gt=1).exists(),
        )
