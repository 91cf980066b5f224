"""The verifier applied to what an actor may read of a school's library."""

import uuid
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from apps.documents.evidence import evidence_layers
from apps.documents.models import Chunk
from apps.grounding.claims import Claim, split_claims
from apps.grounding.passages import Passage
from apps.grounding.verdicts import CheckedClaim, Report
from apps.grounding.verifier import Verifier
from apps.language.inference.client import Inference, InferenceUnavailable
from apps.language.terms import own_article_term
from apps.search.query import LONGEST_QUERY, Filters, understand
from apps.search.retrieval import candidates
from apps.tenants.actors import Actor

# A claim is long and mostly in its source's words, so it needs no reranker to find it.
_CHUNKS_FOR_A_CLAIM = 6


def passage_of(chunk: Chunk, number: int, *, relevant: bool = True) -> Passage:
    layers = {str(found.layer): found.text for found in evidence_layers(chunk)}
    return Passage(
        number,
        chunk.text,
        title=" ".join(filter(None, (chunk.source, chunk.caption))),
        entity=layers.get("entity", ""),
        human_feedback=layers.get("human_feedback", ""),
        id=str(chunk.id),
        relevant=relevant,
    )


class Library:
    """Finds passages for each claim. A chunk keeps its number from one claim to the next."""

    def __init__(
        self, actor: Actor, filters: Filters | None = None, models: Inference | None = None
    ) -> None:
        self._actor, self._filters = actor, filters or Filters()
        self._verifier = Verifier(models)
        self._passages: dict[uuid.UUID, Passage] = {}
        self._nearest: set[int] = set()

    def check(self, claims: Sequence[Claim]) -> Iterator[CheckedClaim]:
        for claim in claims:
            # Its [n] marks, if it has any, refer to a list that is not ours.
            claim = replace(claim, cited=())
            try:
                passages = self._find(claim)
            except InferenceUnavailable:
                yield CheckedClaim.unchecked(claim)
            else:
                yield self._verifier.check(claim, passages)

    def report(self, claims: Sequence[Claim], checked: Sequence[CheckedClaim]) -> Report:
        """With no question to go by, the relevant passages are those nearest to each claim."""
        return self._verifier.report(claims, checked, self._nearest)

    def _find(self, claim: Claim) -> list[Passage]:
        query = understand(f"{claim.topic} {claim.statement}"[:LONGEST_QUERY])
        hits = candidates(self._actor, query, _CHUNKS_FOR_A_CLAIM, self._filters).hits
        if query.articles:
            # The article that it names may be only a cross-reference of its real source.
            own = {own_article_term(label) for label in query.articles}
            weights = {term: weight for term, weight in query.weights.items() if term not in own}
            unnamed = replace(query, articles=[], weights=weights)
            more = candidates(self._actor, unnamed, _CHUNKS_FOR_A_CLAIM // 2, self._filters).hits
            hits = list({hit.chunk.id: hit for hit in (*hits, *more)}.values())
        found = [
            self._passages.setdefault(hit.chunk.id, passage_of(hit.chunk, len(self._passages) + 1))
            for hit in hits
        ]
        self._nearest.update(passage.number for passage in found[:1])
        return found


def check_against_library(
    actor: Actor,
    text: str,
    *,
    filters: Filters | None = None,
    exempt: Collection[str] = (),
    models: Inference | None = None,
) -> Report:
    """Each piece of evidence names its chunk as `passage_id`. Call it outside a transaction."""
    claims, library = split_claims(text, exempt), Library(actor, filters, models)
    return library.report(claims, list(library.check(claims)))
