"""Turn an audit entry into deliveries, in the transaction that wrote it."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.partners.models import Delivery, EventType, Webhook
from apps.tenants.models import AuditEntry

# The lock only keeps a webhook from being deleted under a write, which must not fail for it.
_LISTENING = "SELECT id FROM partners_webhook WHERE is_active AND %s = ANY(events) FOR KEY SHARE"


def announce(entry: AuditEntry, **signal: Any) -> None:
    if entry.action in EventType.values:
        for webhook in Webhook.objects.raw(_LISTENING, [entry.action]):
            add_delivery(webhook, entry)


def add_delivery(webhook: Webhook, entry: AuditEntry) -> Delivery:
    payload = {
        "type": entry.action,
        "timestamp": entry.created_at.isoformat(),
        "data": entry.details
        | {"id": str(entry.subject_id), "organization_id": str(entry.organization_id)},
    }
    delivery = Delivery.objects.create(webhook=webhook, event=entry.action, payload=payload)
    schedule(delivery)
    return delivery


def schedule(delivery: Delivery, failures: int = 0, pause: timedelta | None = None) -> None:
    """A retry is a job row with a time, so it outlives any restart."""
    later = timezone.now() + pause if pause else None
    delivery.status, delivery.next_try_at = Delivery.Status.PENDING, later
    delivery.save(update_fields=["status", "next_try_at"])
    payload = {"failures": failures}
    enqueue("partners.deliver", delivery.id, Lane.BACKGROUND, payload=payload, not_before=later)
