"""Exact cosines between a question and the indexed chunks."""

from dataclasses import dataclass

from django.db import connection

from apps.language.inference.catalogue import ModelRole
from apps.language.inference.client import inference
from apps.search.searched import Searched

_NEAREST = 30


@dataclass(frozen=True)
class QueryVector:
    literal: str
    model: str

    @classmethod
    def of(cls, question: str) -> "QueryVector":
        models = inference()
        return cls(str(models.embed_query(question)), models.model_name(ModelRole.EMBEDDING))

    def cosines(self, entries: list[int]) -> dict[int, float]:
        """Of those that have a vector from the same model."""
        return self._best("id", entries, len(entries))

    def nearest(self, searched: Searched) -> dict[int, float]:
        """Reads every vector that is searched."""
        return self._best("segment_id", searched.segments, _NEAREST)

    def _best(self, column: str, ids: list[int] | str, limit: int) -> dict[int, float]:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT id, vector <#> %s::halfvec FROM search_entry"
                f" WHERE {column} = ANY(%s::bigint[]) AND vector_model = %s ORDER BY 2, 1 LIMIT %s",
                [self.literal, ids, self.model, limit],
            )
            return {entry: -distance for entry, distance in cursor.fetchall()}
