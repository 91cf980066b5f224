"""Tells a document's row, which knows nothing of search, how much the document changes."""

import uuid

from django import template
from django.db.models import Count, Q

from apps.documents.models import Document
from apps.search.amendments.standing import Status, readable_amendments

register = template.Library()


@register.simple_tag(takes_context=True)
def amendments_by(context: template.Context, document: Document) -> dict[str, int] | None:
    """`count` and `proposed`. One query serves every row of a page."""
    request = context["request"]
    if not hasattr(request, "amendment_counts"):
        rows = readable_amendments(context["actor"]).exclude(status=Status.DISMISSED)
        counted = rows.values_list("new_chunk__version__document").annotate(
            count=Count("id"), proposed=Count("id", filter=Q(status=Status.PROPOSED))
        )
        request.amendment_counts = {
            notice: {"count": count, "proposed": proposed} for notice, count, proposed in counted
        }
    counts: dict[uuid.UUID, dict[str, int]] = request.amendment_counts
    return counts.get(document.id)
