"""The part of the index that one search reads."""

from dataclasses import dataclass

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Sum

from apps.documents.access import versions_in_force
from apps.search.models import Segment
from apps.search.query import Filters
from apps.tenants.actors import Actor


@dataclass(frozen=True)
class Searched:
    """A library may have thousands of segments, so they stay in the database but for their ids."""

    segments: str
    """As an SQL array, which is far cheaper to send than a list."""
    entries: int
    length: int


def searched_by(actor: Actor, filters: Filters) -> Searched | None:
    versions = versions_in_force(actor, filters.as_of)
    if filters.collections is not None:
        versions = versions.filter(document__collection__in=filters.collections)
    if filters.documents is not None:
        versions = versions.filter(document__in=filters.documents)
    if filters.metadata:
        versions = versions.filter(document__metadata__contains=dict(filters.metadata))
    found = Segment.objects.filter(version__in=versions).aggregate(
        ids=ArrayAgg("id"), entries=Sum("entry_count"), length=Sum("total_length")
    )
    if not found["ids"]:
        return None
    ids = ",".join(map(str, found["ids"]))
    return Searched(f"{{{ids}}}", found["entries"], int(found["length"]))
