"""The things that a question speaks of, and how many of them a text covers.

Texts are matched as strings, which spares a second run of the analyser over every candidate.
"""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from apps.language.asking import asked_at, is_framing
from apps.language.terms import BIGRAM_PREFIX, VERB_PREFIX, body, is_word, squeezed
from apps.search.expansion import Expansion
from apps.search.glossary.phrases import Phrase
from apps.search.query import STORY_WEIGHT, Query

# Rules seldom use an asker's verbs, and one syllable or a bare number says little.
_VERB_WORTH = 0.3
_SLIGHT_WORTH = 0.4
# The glossary can only guess which sense of a verb is meant.
_REWORDED_VERB_WORTH = 0.6
_JOINT_WORTH = 0.5
_FRAMING_WORTH = 0.25
# A word that the library never uses is as often small talk as a subject that it lacks.
_UNKNOWN_WORTH = 0.7
# An English word is missing from a Korean library whether or not its subject is, unless the
# glossary knows the Korean for it.
_FOREIGN_WORTH = 0.15
# "30일 전까지" gives a 기간 without the word, so a library that lacks these lacks no subject.
_NAMES_A_KIND = {"기간", "기한", "시기", "금액"}
_MERE_SUFFIXES = {"적", "당", "들", "님", "별", "씩", "쯤"}


@dataclass(frozen=True)
class Idea:
    wordings: list[list[str]]
    """The asker's terms for it, then each official wording's."""
    worth: float
    is_focus: bool = False
    """Whether it names the value asked for, as 포상금 does in 포상금은 얼마예요."""
    is_told: bool = False
    """Whether it belongs to the asker's story."""


def shares(ideas: Sequence[Idea], text: str) -> list[float]:
    """How much of each idea the text holds, in its best wording."""
    written, letters = text.lower(), squeezed(text)

    def share(term: str) -> float:
        word, alone = _needle(term)
        if word in letters:
            return float(alone is None or bool(alone.search(written)))
        if len(word) < 3 or alone:
            return 0.0
        # A compound may be there in parts: 교원자격증 in 교원의 자격.
        return sum(word[start : start + 2] in letters for start in range(len(word) - 1)) / len(word)

    return [max(sum(map(share, terms)) / len(terms) for terms in idea.wordings) for idea in ideas]


def coverage(ideas: Sequence[Idea], *found: Sequence[float]) -> float:
    """The weighted share of the ideas that any of these texts holds.

    No rule has all of a story. It is expected to have as much as the story's rarest word is worth.
    """
    asked = held = told = expected = 0.0
    for idea, *each in zip(ideas, *found, strict=True):
        if idea.is_told:
            told, expected = told + idea.worth * max(each), max(expected, idea.worth)
        else:
            asked, held = asked + idea.worth, held + idea.worth * max(each)
    return (held + told) / (asked + max(told, expected) or 1)


@lru_cache(maxsize=4096)
def _needle(term: str) -> tuple[str, re.Pattern[str] | None]:
    """The term's letters and, if they could turn up inside any word, a pattern for them alone."""
    word = squeezed(body(term))
    if word.isdigit():
        return word, re.compile(rf"(?<!\d){',?'.join(map(re.escape, body(term)))}(?!\d)")
    if len(word) == 1 or word.isascii():
        # The stemmer writes the y of "library" as i.
        word = word.removesuffix("i") or word
        return word, re.compile(rf"(?<![a-z가-힣]){re.escape(word)}")
    if len(word) == 2 and is_word(term):
        # A heading may be spaced out as 전 과, but 전 과정 is another matter.
        first, second = map(re.escape, word)
        return word, re.compile(rf"{first}{second}|(?<![가-힣]){first}\W+{second}(?![가-힣])")
    return word, None


def ideas_of(query: Query, expansion: Expansion, rarity: Mapping[str, float]) -> list[Idea]:
    ideas: list[Idea] = []
    explained, focus = {*query.slight} - expansion.known, _focus(query)
    if query.wanted:
        explained |= _NAMES_A_KIND - expansion.known
    # What is both asked and told counts as asked.
    for rewording in sorted(expansion.rewordings, key=lambda one: query.is_told(one.phrase.first)):
        morphemes = query.morphemes[rewording.phrase.first : rewording.phrase.last + 1]
        own = _own_terms(query, rewording.phrase)
        explained.update(own)
        official = [terms for each in rewording.official if (terms := _whole(each.terms))]
        if official:
            worth = max(_worth(term, rarity, expansion) for term in official[0])
            if is_framing("".join(morpheme.form.lower() for morpheme in morphemes)):
                worth *= _FRAMING_WORTH
            elif morphemes[-1].tag.startswith("V") and len(morphemes) == 1:
                worth *= _REWORDED_VERB_WORTH
            wordings = [terms for terms in (own, *official) if terms]
            if not any(idea.wordings[-1] == wordings[-1] for idea in ideas):
                ideas.append(
                    Idea(wordings, worth, focus in own, query.is_told(rewording.phrase.first))
                )
    translated = {term for phrase in expansion.lacking for term in _own_terms(query, phrase)}
    for term in _whole(list(query.weights)):
        # A term that was added for the asker, such as 2학기 for 이번 학기, is no idea of theirs.
        if term not in explained and (not term.endswith("학기") or term in squeezed(query.text)):
            worth = _worth(term, rarity, expansion, is_translated=term in translated)
            ideas.append(Idea([[term]], worth, term == focus, term in query.told))
    ideas += _compounds(query, expansion, rarity)
    return [replace(one, worth=STORY_WEIGHT * one.worth) if one.is_told else one for one in ideas]


def _own_terms(query: Query, phrase: Phrase) -> list[str]:
    forms = [one.form.lower() for one in query.morphemes[phrase.first : phrase.last + 1]]
    return [term for term in _whole(list(query.weights)) if _is_among(term, forms)]


def _focus(query: Query) -> str | None:
    start = max((part.end for part in query.story if query.text[part.end :].strip()), default=0)
    if (at := asked_at(query.text[start:])) is None:
        return None
    before = [m for m in query.morphemes if start <= m.start and m.end <= start + at]
    if before and before[-1].form in ("은", "는", "이", "가"):
        before.pop()
    return before[-1].form if before and before[-1].tag in ("NNG", "NNP") else None


def _compounds(query: Query, expansion: Expansion, rarity: Mapping[str, float]) -> list[Idea]:
    """The joint of two nouns that the library also joins: 운영위원회 is more than 운영 and 위원회."""
    reworded = {
        place
        for each in expansion.rewordings
        for place in range(each.phrase.first, each.phrase.last + 1)
    }
    joints = {
        BIGRAM_PREFIX + left.form[-1] + right.form[0]
        for place, (left, right) in enumerate(itertools.pairwise(query.morphemes))
        if left.end == right.start
        and not reworded & {place, place + 1}
        and not is_framing(left.form)
        and right.form not in _MERE_SUFFIXES
    }
    return [
        Idea([[joint]], _JOINT_WORTH * rarity[joint], is_told=joint in query.told)
        for joint in sorted(joints & query.weights.keys() & expansion.known)
    ]


def _whole(terms: list[str]) -> list[str]:
    return [term for term in terms if is_word(term) or term.startswith(VERB_PREFIX)]


def _is_among(term: str, forms: list[str]) -> bool:
    if term.isascii():
        return any(form.startswith(term.removesuffix("i")) for form in forms)
    return body(term) in forms


def _worth(
    term: str, rarity: Mapping[str, float], expansion: Expansion, *, is_translated: bool = False
) -> float:
    # A word is no rarer than its letters: 자격 is also in every 자격증.
    value = min(rarity[term], rarity.get(BIGRAM_PREFIX + term, rarity[term]))
    if term.startswith(VERB_PREFIX):
        value *= _VERB_WORTH
    elif is_framing(term):
        value *= _FRAMING_WORTH
    elif len(term) == 1 or term.isdigit():
        value *= _SLIGHT_WORTH
    if term in expansion.known:
        return value
    return value * (_FOREIGN_WORTH if term.isascii() and not is_translated else _UNKNOWN_WORTH)
