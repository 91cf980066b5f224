"""The knowledge counter: it grows with every change that could change an answer.

A bump adds a row and the counter is their sum. So writers never wait for each other, and the
counter moves at the very moment that the change commits, whatever order commits come in.
"""

from django.db import transaction
from django.db.models import Count, Sum

from apps.tenants.models import KnowledgeChange

# Summing this many rows still takes well under a millisecond.
_MOST_ROWS = 500


def bump() -> None:
    """Call inside the change's transaction. `audit.record` does so for audited changes."""
    KnowledgeChange.objects.create()


def counter() -> int:
    """Read it before reading what a cached result is made from."""
    found = KnowledgeChange.objects.aggregate(total=Sum("weight", default=0), rows=Count("id"))
    if found["rows"] > _MOST_ROWS:
        _fold()
    return int(found["total"])


@transaction.atomic
def _fold() -> None:
    free = KnowledgeChange.objects.select_for_update(skip_locked=True)
    if weights := dict(free.values_list("id", "weight")):
        KnowledgeChange.objects.filter(id__in=weights).delete()
        KnowledgeChange.objects.create(weight=sum(weights.values()))
