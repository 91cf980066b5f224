"""Give stored keys and webhooks their holders, and end those whose holder no longer manages."""

import uuid
from typing import Any

from django.db import migrations
from django.utils import timezone

_SHOWS_A_SECRET = ["key.created", "key.rotated", "webhook.created", "webhook.rotated"]
_READER_SCOPES = {"*", "answers", "search", "documents:read"}


def find_holders(apps: Any, editor: object) -> None:
    entries = apps.get_model("tenants", "AuditEntry").objects
    keys = apps.get_model("tenants", "ApiKey").objects.filter(revoked_at=None)
    webhooks = apps.get_model("partners", "Webhook").objects.filter(is_active=True)
    managers = apps.get_model("tenants", "Membership").objects.filter(role__in=["owner", "admin"])
    now = timezone.now()

    person: dict[uuid.UUID, uuid.UUID | None] = {}
    before: dict[uuid.UUID, uuid.UUID | None] = {}
    for entry in entries.filter(action__in=_SHOWS_A_SECRET).order_by("created_at").iterator():
        before[entry.subject_id] = person.get(entry.subject_id)
        person[entry.subject_id] = entry.user_id or person.get(entry.key_id)

    def manager(row: Any, user_id: uuid.UUID | None) -> Any:
        return managers.filter(organization_id=row.organization_id, user_id=user_id).first()

    def has_lost_its_holder(row: Any, action: str) -> bool:
        row.holder = manager(row, person.get(row.id))
        if row.holder or not person.get(row.id):
            return False
        entries.create(
            organization_id=row.organization_id,
            action=action,
            subject_id=row.id,
            details={"holder_left": True},
        )
        return True

    for key in keys:
        if has_lost_its_holder(key, "key.revoked"):
            key.revoked_at = now
        key.previous_holder = manager(key, before.get(key.id))
        if before.get(key.id) and not key.previous_holder:
            key.previous_until = now
        if key.audience != "staff":
            key.scopes = [scope for scope in key.scopes if scope in _READER_SCOPES]
        key.save()
    for webhook in webhooks:
        webhook.is_active = not has_lost_its_holder(webhook, "webhook.switched_off")
        webhook.save()


class Migration(migrations.Migration):
    dependencies = [("partners", "0003_holders")]
    operations = [migrations.RunPython(find_holders, migrations.RunPython.noop)]
