"""API keys. Only a hash is stored; the key itself names its organisation."""

import hashlib
import re
import secrets
import uuid
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.models import ApiKey
from apps.tenants.refusals import one
from apps.tenants.roles import Audience, Scope
from apps.tenants.scope import tenant_scope

_SHAPE = re.compile(r"gj_([0-9a-f]{32})_[0-9a-f]{48}")


def _digest(secret: str) -> str:
    # 192 random bits cannot be guessed, so a slow hash would only slow every request.
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def create_key(
    actor: Actor, name: str, scopes: Sequence[str], audience: str = Audience.STAFF
) -> tuple[ApiKey, str]:
    """The stored key, and the secret that is never available again."""
    actor.require(Scope.MANAGE)
    secret = f"gj_{actor.organization.id.hex}_{secrets.token_hex(24)}"
    key = ApiKey.objects.create(
        name=name, digest=_digest(secret), hint=secret[-4:], scopes=list(scopes), audience=audience
    )
    audit.record(actor, "key.created", key.id)
    return key, secret


@transaction.atomic
def revoke_key(actor: Actor, key_id: uuid.UUID) -> None:
    actor.require(Scope.MANAGE)
    key = one(ApiKey.objects.select_for_update(), id=key_id, revoked_at=None)
    key.revoked_at = timezone.now()
    key.save(update_fields=["revoked_at"])
    audit.record(actor, "key.revoked", key.id)


def key_actor(secret: str) -> Actor | None:
    if not (shape := _SHAPE.fullmatch(secret)):
        return None
    with tenant_scope(uuid.UUID(shape[1])):
        keys = ApiKey.objects.select_related("organization")
        key = keys.filter(digest=_digest(secret), revoked_at=None).first()
    return Actor.of_key(key) if key else None
