"""Create organisations and add their people."""

import secrets

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.language.text import one_line
from apps.tenants import audit, quotas
from apps.tenants.actors import Actor
from apps.tenants.models import Membership, Organization, User
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Role, Scope
from apps.tenants.scope import tenant_scope

_LONGEST_NAME = 200


@transaction.atomic
def create_organization(
    name: str, kind: str = Organization.Kind.SCHOOL, slug: str = ""
) -> Organization:
    name = one_line(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Refusal("invalid", _("기관 이름은 1자에서 200자 사이로 적어 주세요."))
    slug = slug or slugify(name)[:40].strip("-_")
    if not slug or Organization.objects.filter(slug=slug).exists():
        slug = f"{slug or kind}-{secrets.token_hex(3)}"
    organization = Organization.objects.create(name=name, kind=kind, slug=slug)
    with tenant_scope(organization.id):
        audit.record(None, "organization.created", organization.id)
    return organization


def find_or_create_user(email: str, name: str = "") -> tuple[User, str | None]:
    """The person with this address, and their generated password if they are new."""
    if user := User.objects.filter(email=email.strip().lower()).first():
        return user, None
    password = secrets.token_urlsafe(12)
    return User.objects.create_user(email, password, name=name), password


@transaction.atomic
def add_member(actor: Actor, user: User, role: Role) -> Membership:
    actor.require(Scope.MANAGE)
    quotas.check_members()
    membership, created = Membership.objects.get_or_create(user=user, defaults={"role": role})
    if not created:
        raise Refusal("already_member", _("이미 이 기관의 구성원입니다."), 409)
    audit.record(actor, "member.added", membership.id, role=role)
    return membership
