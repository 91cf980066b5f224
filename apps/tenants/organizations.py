"""Create organisations and add their people."""

import secrets

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.language.text import one_line
from apps.tenants import audit, mail, quotas
from apps.tenants.actors import Actor
from apps.tenants.locks import take_turn
from apps.tenants.models import Invitation, Membership, Organization, User
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Role, Scope
from apps.tenants.scope import tenant_scope

_LONGEST_NAME = 200
SETTINGS = ["name", "kind", "uses_writing_model", "review_policy", "shows_first_steps"]


@transaction.atomic
def create_organization(
    name: str, kind: str = Organization.Kind.SCHOOL, slug: str = ""
) -> Organization:
    name = _checked_name(name)
    slug = slug or slugify(name)[:40].strip("-_")
    if not slug or Organization.objects.filter(slug=slug).exists():
        slug = f"{slug or kind}-{secrets.token_hex(3)}"
    organization = Organization.objects.create(name=name, kind=kind, slug=slug)
    with tenant_scope(organization.id):
        audit.record(None, "organization.created", organization.id)
    return organization


@transaction.atomic
def change_organization(actor: Actor, **fields: str | bool) -> Organization:
    """`fields` are among `SETTINGS`."""
    actor.require(Scope.MANAGE)
    organization = Organization.objects.select_for_update(no_key=True).get(id=actor.organization.id)
    if "name" in fields:
        fields["name"] = _checked_name(str(fields["name"]))
    changed = {
        name: fields[name]
        for name in SETTINGS
        if name in fields and fields[name] != getattr(organization, name)
    }
    if changed:
        for name, value in changed.items():
            setattr(organization, name, value)
        organization.save(update_fields=changed)
        codes = {name: value for name, value in changed.items() if name != "name"}
        audit.record(
            actor, "organization.changed", organization.id, fields=",".join(changed), **codes
        )
    return organization


def _checked_name(name: str) -> str:
    name = one_line(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Refusal("invalid", _("기관 이름은 1자에서 200자 사이로 적어 주세요."))
    return name


def find_or_create_user(email: str, name: str = "") -> tuple[User, str | None]:
    """The person with this address, and their generated password if they are new."""
    if user := User.objects.filter(email=email.strip().lower()).first():
        # Anyone can sign up under any address, so an unconfirmed one proves nothing.
        if EmailAddress.objects.filter(user=user, email=user.email, verified=False).exists():
            message = _(
                "이 주소로 가입한 사람이 아직 주소를 확인하지 않았습니다. 확인 메일의 링크를 먼저 열어야 합니다."
            )
            raise Refusal("unconfirmed", message, 409)
        return user, None
    password = secrets.token_urlsafe(12)
    return User.objects.create_user(email, password, name=name), password


@transaction.atomic
def add_member(actor: Actor, user: User, role: Role) -> Membership:
    actor.require(Scope.MANAGE)
    member = _new_member(user, role, needs_guardian=False)
    audit.record(actor, "member.added", member.id, role=role)
    return member


@transaction.atomic
def admit(user: User, role: str, needs_guardian: bool = False, **way_in: str) -> Membership:
    """For someone who comes in by their own act. The caller has checked their right to."""
    member = _new_member(user, role, needs_guardian)
    audit.record(Actor.of_member(member), "member.added", member.id, role=role, **way_in)
    return member


def _new_member(user: User, role: str, needs_guardian: bool) -> Membership:
    take_turn("members")
    if Membership.objects.filter(user=user).exists():
        raise Refusal("already_member", _("이미 이 기관의 구성원입니다."), 409)
    quotas.check_members()
    # Whichever way they came, an invitation is spent, but what it says of their age still holds.
    invited = Invitation.objects.filter(email=user.email)
    needs_guardian = needs_guardian or invited.filter(needs_guardian=True).exists()
    discard_invitations(invited)
    return Membership.objects.create(user=user, role=role, needs_guardian=needs_guardian)


def discard_invitations(invitations: QuerySet[Invitation]) -> None:
    """Their letters first, as the worker that posts one locks it first."""
    mail.recall(invitations.values_list("id", flat=True))
    invitations.delete()
