"""The person or key on whose behalf something is done."""

import uuid
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from apps.tenants.models import ApiKey, Consent, Membership, Organization, PrivacyNotice, User
from apps.tenants.refusals import Forbidden, NotFound, one
from apps.tenants.roles import (
    EVERY_SCOPE,
    MANAGERS,
    READER_SCOPES,
    ROLE_SCOPES,
    Audience,
    Role,
    Scope,
)
from apps.tenants.scope import own_memberships_scope, tenant_scope


@dataclass(frozen=True)
class Actor:
    organization: Organization
    audience: Audience
    """The widest of public, students and staff that this actor reads as."""
    scopes: frozenset[Scope]
    membership: Membership | None = None
    key: ApiKey | None = None

    @classmethod
    def of_member(cls, membership: Membership) -> "Actor":
        audience = Audience.STUDENTS if membership.role == Role.STUDENT else Audience.STAFF
        return cls(membership.organization, audience, ROLE_SCOPES[membership.role], membership)

    @classmethod
    def of_key(cls, key: ApiKey) -> "Actor":
        scopes = frozenset(s for s in Scope if s in key.scopes or EVERY_SCOPE in key.scopes)
        if key.audience != Audience.STAFF:
            scopes &= READER_SCOPES
        return cls(key.organization, Audience(key.audience), scopes, key=key)

    @classmethod
    def operator(cls, organization: Organization) -> "Actor":
        """Whoever runs a management command, and the product's own housekeeping."""
        return cls(organization, Audience.STAFF, frozenset(Scope))

    @property
    def user_id(self) -> uuid.UUID | None:
        return self.membership.user_id if self.membership else None

    @property
    def is_staff(self) -> bool:
        return self.audience == Audience.STAFF

    @property
    def lacks_consent(self) -> bool:
        """Known only for an actor from `member_actor`."""
        return bool(getattr(self.membership, "lacks_consent", False))

    def can(self, scope: Scope) -> bool:
        return scope in self.scopes

    def require(self, scope: Scope) -> None:
        if not self.can(scope):
            raise Forbidden


def members_with_consent() -> QuerySet[Membership]:
    """Each with `lacks_consent`: there is a notice, and no consent that counts to its last version."""
    notices = PrivacyNotice.objects.order_by("-number")
    given = Consent.objects.filter(
        member=OuterRef("id"),
        notice=Subquery(notices.values("id")[:1]),
        given_at__isnull=False,
        withdrawn_at=None,
    )
    counts = Exists(given.exclude(way=Consent.Way.OWN)) | (Exists(given) & Q(needs_guardian=False))
    # Those who publish the notice speak for the school in it.
    bound = ~Q(role__in=MANAGERS) & Exists(notices)
    return Membership.objects.annotate(lacks_consent=bound & ~counts)


def member_actor(user: User | AnonymousUser, slug: str) -> Actor:
    """The signed-in person inside one organisation, which does not exist for outsiders."""
    if not isinstance(user, User) or not user.is_active:
        raise NotFound
    organization = one(Organization.objects.all(), slug=slug)
    with tenant_scope(organization.id):
        membership = one(members_with_consent(), user=user)
    membership.organization, membership.user = organization, user
    return Actor.of_member(membership)


def memberships_of(user: User) -> list[Membership]:
    with own_memberships_scope(user.id):
        rows = Membership.objects.filter(user=user).select_related("organization")
        return list(rows.order_by("organization__name"))
