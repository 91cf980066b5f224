"""Staff confirm or dismiss what linking found."""

import uuid

from django.db import transaction
from django.utils import timezone

from apps.search.amendments.standing import readable_amendments
from apps.search.models import StoredAmendment
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.locks import take_turn
from apps.tenants.refusals import one
from apps.tenants.roles import Scope

DECISIONS = (StoredAmendment.Status.APPLIED, StoredAmendment.Status.DISMISSED)


@transaction.atomic
def decide_amendment(actor: Actor, amendment_id: uuid.UUID, status: str) -> StoredAmendment:
    """Either decision can be reversed. It waits for linking, which would write the status too."""
    actor.require(Scope.WRITE_DOCUMENTS)
    take_turn("amendments")
    amendment = one(readable_amendments(actor), id=amendment_id)
    if not amendment.decided_at or amendment.status != status:
        amendment.status, amendment.decided_at = status, timezone.now()
        amendment.save(update_fields=["status", "decided_at"])
        audit.record(actor, f"amendment.{status}", amendment.id)
    return amendment
