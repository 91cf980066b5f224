"""Write packed postings, and score them with BM25."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from apps.search.models import Posting, Segment
from apps.search.searched import Searched

OCCURRENCE = np.dtype([("entry", "<i8"), ("count", "<u2"), ("length", "<u2")])
_LARGEST = 2**16 - 1
_ROWS_PER_INSERT = 5000
# BM25's usual saturation and length normalisation.
_K1, _B = 1.2, 0.75


@dataclass(frozen=True)
class KeywordScores:
    by_entry: dict[int, float]
    """The best entries first."""
    rarity: dict[str, float]
    """The inverse document frequency of each query term; highest for one that occurs nowhere."""


def write(segment: Segment, terms_by_entry: Mapping[int, Sequence[str]]) -> None:
    found: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for entry_id, terms in terms_by_entry.items():
        for term, count in Counter(terms).items():
            found[term].append((entry_id, min(count, _LARGEST), min(len(terms), _LARGEST)))
    names = sorted(found)
    with connection.cursor() as cursor:
        for start in range(0, len(names), _ROWS_PER_INSERT):
            batch = names[start : start + _ROWS_PER_INSERT]
            packed = [np.array(found[term], OCCURRENCE).tobytes().hex() for term in batch]
            # Terms hold no white space. Two long strings are far cheaper to send than two arrays.
            cursor.execute(
                "INSERT INTO search_posting (organization_id, segment_id, term, occurrences) "
                "SELECT %s, %s, term, decode(packed, 'hex') "
                "FROM unnest(string_to_array(%s, ' '), string_to_array(%s, ' ')) AS new (term, packed)",
                [segment.organization_id, segment.id, " ".join(batch), " ".join(packed)],
            )


def rewrite(segment: Segment, entry_id: int, terms: Sequence[str]) -> int:
    """Replace one entry's terms, and return how many it had. Lock the segment first."""
    own = np.array(entry_id, "<i8").tobytes()
    rows = segment.postings.annotate(at=RawSQL("position(%s in occurrences)", [own]))
    counts, before = Counter(terms), 0
    affected = {row.term: row for row in rows.filter(Q(at__gt=0) | Q(term__in=counts))}
    fresh = []
    for term in affected.keys() | counts.keys():
        found = np.frombuffer(affected[term].occurrences if term in affected else b"", OCCURRENCE)
        is_own = found["entry"] == entry_id
        before += int(found["count"][is_own].sum())
        packed = found[~is_own].tobytes()
        if term in counts:
            packed += np.array(
                [(entry_id, min(counts[term], _LARGEST), min(len(terms), _LARGEST))], OCCURRENCE
            ).tobytes()
        if packed:
            fresh.append(Posting(segment=segment, term=term, occurrences=packed))
    Posting.objects.filter(id__in=[row.id for row in affected.values()]).delete()
    Posting.objects.bulk_create(fresh)
    return before


def score(searched: Searched, weights: Mapping[str, float], limit: int) -> KeywordScores:
    """BM25 over these segments alone, so what a reader cannot see does not shape their ranking."""
    count = searched.entries
    average = searched.length / max(count, 1) or 1
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT term, string_agg(occurrences, '') FROM search_posting "
            "WHERE term = ANY(%s) AND segment_id = ANY(%s::bigint[]) GROUP BY term",
            [list(weights), searched.segments],
        )
        found = {term: np.frombuffer(packed, OCCURRENCE) for term, packed in cursor.fetchall()}
    rarity = {term: _rarity(len(found.get(term, ())), count) for term in weights}
    if not found:
        return KeywordScores({}, rarity)
    rows = np.concatenate(list(found.values()))
    worth = np.repeat(
        [weights[term] * rarity[term] for term in found], [len(part) for part in found.values()]
    )
    gains = (
        worth
        * rows["count"]
        * (_K1 + 1)
        / (rows["count"] + _K1 * (1 - _B + _B * rows["length"] / average))
    )
    entries, places = np.unique(rows["entry"], return_inverse=True)
    totals = np.bincount(places, gains)
    best = np.argsort(-totals, kind="stable")[:limit]
    return KeywordScores(
        dict(zip(entries[best].tolist(), totals[best].tolist(), strict=True)), rarity
    )


def _rarity(occurs_in: int, count: int) -> float:
    return math.log(1 + (count - occurs_in + 0.5) / (occurs_in + 0.5))
