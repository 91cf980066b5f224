"""What the audit log calls question sets and their runs."""

import uuid
from collections.abc import Collection, Iterator

from apps.evaluation.access import evaluations, question_sets
from apps.tenants.actors import Actor


def names(actor: Actor, ids: Collection[uuid.UUID]) -> Iterator[tuple[uuid.UUID, str]]:
    yield from question_sets(actor).filter(id__in=ids).values_list("id", "name")
    yield from evaluations(actor).filter(id__in=ids).values_list("id", "question_set__name")
