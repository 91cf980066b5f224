"""What the audit log calls webhooks."""

import uuid
from collections.abc import Collection, Iterator

from apps.partners.models import Delivery, Webhook
from apps.tenants.actors import Actor


def names(actor: Actor, ids: Collection[uuid.UUID]) -> Iterator[tuple[uuid.UUID, str]]:
    yield from Webhook.objects.filter(id__in=ids).values_list("id", "url")
    yield from Delivery.objects.filter(id__in=ids).values_list("id", "webhook__url")
