"""One question, timed."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass

from apps.search.query import Filters, understand
from apps.search.retrieval import candidates
from apps.search.searched import searched_by
from apps.search.vectors import QueryVector
from apps.tenants import knowledge
from benchmarks.school import Json, School

_CANDIDATES = 30


@dataclass(frozen=True)
class Timed:
    seconds: float
    result: Json


def median(timed: Sequence[Timed]) -> float:
    return statistics.median(one.seconds for one in timed)


def ask(school: School, question: str, *, afresh: bool = True) -> Timed:
    if afresh:
        with school.inside():
            knowledge.bump()
    start = time.monotonic()
    answer = school.ask(question)
    return Timed(time.monotonic() - start, answer)


def retrieve(school: School, question: str) -> Timed:
    """All of search but the reranker: analysis, the query's vector, BM25, the scan, fusion."""
    with school.inside() as actor:
        start = time.monotonic()
        hits = candidates(actor, understand(question), _CANDIDATES, Filters()).hits
        return Timed(time.monotonic() - start, {"chunks": [hit.chunk.id for hit in hits]})


def retrieve_with_scan(school: School, question: str) -> Timed:
    """The worst case: retrieval, and a scan whether or not retrieval has made one."""
    usual, vector = retrieve(school, question), QueryVector.of(question)
    with school.inside() as actor:
        searched, start = searched_by(actor, Filters()), time.monotonic()
        if searched:
            vector.nearest(searched)
        return Timed(usual.seconds + time.monotonic() - start, usual.result)
