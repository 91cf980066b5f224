"""Put a question into the library's own words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db import connection

from apps.language.hangul import respellings
from apps.language.inference.client import inference
from apps.language.terms import BIGRAM_PREFIX, bigrams, is_word
from apps.search.glossary.lookup import entries_for
from apps.search.glossary.phrases import Phrase, matched, phrases
from apps.search.query import STORY_WEIGHT, Query, weight_of
from apps.search.searched import Searched

# An official word is a guess at what was meant, so it counts a little less than the asker's own.
_OFFICIAL_WEIGHT = 0.7
_MOST_RESPELLED = 12
_LONGEST_RESPELLED = 6


@dataclass(frozen=True)
class Official:
    text: str
    terms: list[str]


@dataclass(frozen=True)
class Rewording:
    phrase: Phrase
    official: list[Official]
    """Only those that the library uses."""


@dataclass(frozen=True)
class Expansion:
    weights: dict[str, float]
    rewordings: list[Rewording]
    known: set[str]
    """Which of the terms occur in the library."""
    lacking: list[Phrase]
    """Those whose official words the library never uses."""


def expand(query: Query, searched: Searched) -> Expansion:
    possible = list(phrases(query.text, query.morphemes))
    found = matched(
        possible, entries_for({phrase.key for phrase in possible}, searched, for_rules=True)
    )
    words = sorted({word for phrase in found for word in phrase.official})
    terms = dict(zip(words, inference().terms(words), strict=True))
    known = _known([*query.weights, *(term for each in terms.values() for term in each)], searched)
    rewordings = [
        Rewording(phrase, official)
        for phrase in found
        if (
            official := [
                Official(w, terms[w]) for w in phrase.official if _is_used(terms[w], known)
            ]
        )
    ]
    lacking = [phrase for phrase in found if all(phrase != one.phrase for one in rewordings)]
    rewordings += _repairs(query, found, known, searched)
    weights = dict(query.weights)
    for rewording in rewordings:
        # Several official words share the weight of the one everyday word.
        share = _OFFICIAL_WEIGHT / len(rewording.official) ** 0.5
        if query.is_told(rewording.phrase.first):
            share *= STORY_WEIGHT
        for term in (term for official in rewording.official for term in official.terms):
            weights[term] = max(weights.get(term, 0.0), share * weight_of(term))
    return Expansion(weights, rewordings, known, lacking)


def _is_used(terms: list[str], known: set[str]) -> bool:
    # Kiwi may cut a word differently in a sentence, so its bigrams speak for it too.
    words = [term for term in terms if not term.startswith(BIGRAM_PREFIX)]
    pairs = [term for term in terms if term.startswith(BIGRAM_PREFIX)]
    return any(group and known.issuperset(group) for group in (words, pairs))


def _repairs(
    query: Query, found: list[Phrase], known: set[str], searched: Searched
) -> Iterator[Rewording]:
    """For a noun that the library never uses, a near spelling that it does."""
    explained = {place for phrase in found for place in range(phrase.first, phrase.last + 1)}
    strange = [
        (place, list(respellings(word)))
        for place, (word, *_) in enumerate(query.morphemes)
        if place not in explained
        and word in query.weights
        and word not in query.told
        and is_word(word)
        and 1 < len(word) <= _LONGEST_RESPELLED
        and not known.issuperset(bigrams(word))
    ][:_MOST_RESPELLED]
    used = _known(
        [term for _, words in strange for word in words for term in (word, *bigrams(word))],
        searched,
    )
    for place, words in strange:
        for word in words:
            # Two syllables meet by chance inside other words, so they must be a word themselves.
            if word in used or (len(word) > 2 and used.issuperset(bigrams(word))):
                official = Official(word, [term for term in (word, *bigrams(word)) if term in used])
                yield Rewording(Phrase(place, place, word), [official])
                break


def _known(terms: Iterable[str], searched: Searched) -> set[str]:
    if not (terms := sorted(set(terms))):
        return set()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT asked FROM unnest(string_to_array(%s, ' ')) AS asked, LATERAL (SELECT FROM search_posting"
            ' WHERE term = asked COLLATE "C" AND segment_id = ANY(%s::bigint[]) LIMIT 1) AS found',
            [" ".join(terms), searched.segments],
        )
        return {term for (term,) in cursor.fetchall()}
