"""The audit log."""

import uuid

from apps.tenants.actors import Actor
from apps.tenants.models import AuditEntry


def record(
    actor: Actor | None, action: str, subject_id: uuid.UUID | None, **details: str | int | bool
) -> None:
    """Call inside the write's transaction. Details are ids and codes, never anybody's text."""
    AuditEntry.objects.create(
        action=action,
        user_id=actor.user_id if actor else None,
        key_id=actor.key.id if actor and actor.key else None,
        subject_id=subject_id,
        details=details,
    )
