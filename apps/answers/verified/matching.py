"""Decide whether a question is a known question in other words, by what each was parsed into."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from apps.answers.understand.question import Question, understand
from apps.answers.understand.subjects import Role, Subject
from apps.answers.verified.differences import asks_otherwise
from apps.grounding import likeness
from apps.language.inference.client import inference
from apps.language.terms import squeezed

# A logistic fit of "this is a paraphrase", rounded. The embedder's cosine is left out: look-alikes
# had higher cosines than paraphrases.
_IMPLIES_WEIGHT, _IMPLIED_WEIGHT, _CONTRADICTS_WEIGHT = 3.0, 2.5, 2.0
_STRANGE_WEIGHT, _KEPT_WEIGHT, _RELEVANCE_WEIGHT = 1.6, 1.3, 0.25
# A look-alike nearly always brings a noun of its own, so a question with none needs less proof.
_NOTHING_STRANGE, _NOTHING_STRANGE_BONUS = 0.5, 1.5
# Set on the building cases. A paraphrase that falls short is still searched.
_MATCHES_FROM = 3.2
# The models read only pairs that keep this much of each other's subjects, and only a few.
_WORTH_READING, _MOST_READ = 0.3, 2
_ANSWER_READ = 200
# A paraphrase changes its verbs and its story freely, and keeps its nouns or their glossary words.
_WORTH = {Role.NAMED: 1.0, Role.STORY: 0.4, Role.ACTION: 0.4, Role.SLIGHT: 0.1}
# A noun that only the answer has may be what is asked for, or another matter that it mentions.
_IN_THE_ANSWER = 0.7
_DAY_WORD = re.compile(r"오늘|내일|모레|어제|이번|다음|지난|요일")


@dataclass(frozen=True)
class Entry:
    questions: tuple[str, ...]
    answer: str
    sources: str = ""
    asked_on: datetime.date | None = None
    """The day that gave its 내일 a meaning. Without one, it is asked anew each day."""


class Asked:
    def __init__(self, text: str, day: datetime.date) -> None:
        self.text, self.day, self.letters = text, day, squeezed(text)

    @cached_property
    def question(self) -> Question:
        return understand(self.text, self.day)

    @cached_property
    def vector(self) -> list[float]:
        return inference().embed([self.text])[0]

    @cached_property
    def _grams(self) -> frozenset[str]:
        synonyms = (word for one in self.question.subjects for word in one.synonyms)
        return likeness.grams(" ".join([self.text, *synonyms]))

    def overlap(self, question: str) -> float:
        """How much of a wording it has. It needs no parsing of that wording."""
        return likeness.share(likeness.grams(question), self._grams)

    def repeats(self, entry: Entry) -> bool:
        is_another_day = entry.asked_on not in (None, self.day) and _DAY_WORD.search(self.text)
        return self.letters in map(squeezed, entry.questions) and not is_another_day


@dataclass(frozen=True)
class _Pair:
    entry: Entry
    question: str
    strange: float
    """The worth of the asker's subjects that neither the question nor its answer mentions."""
    kept: float
    """The share of the question's subjects that the asker mentions."""

    @property
    def by_wording(self) -> float:
        bonus = _NOTHING_STRANGE_BONUS * (self.strange < _NOTHING_STRANGE)
        return bonus + _KEPT_WEIGHT * self.kept - _STRANGE_WEIGHT * self.strange


def best_match(asked: Asked, entries: Sequence[Entry]) -> Entry | None:
    """Of equally good ones, the first."""
    if exact := next(filter(asked.repeats, entries), None):
        return exact
    pairs = sorted(_pairs(asked, entries), key=lambda pair: -pair.by_wording)
    scored = [(_score(asked, pair), pair.entry) for pair in pairs[:_MOST_READ]]
    score, entry = max(scored, key=lambda each: each[0], default=(0.0, None))
    return entry if score >= _MATCHES_FROM else None


def _pairs(asked: Asked, entries: Sequence[Entry]) -> Iterator[_Pair]:
    for entry in entries:
        nearest = sorted(entry.questions, key=lambda question: -asked.overlap(question))
        for text in nearest[:_MOST_READ]:
            ours, known = asked.question, understand(text, entry.asked_on or asked.day)
            told = " ".join([*entry.questions, entry.answer, entry.sources])
            whole = sum(map(_worth, known.subjects))
            kept = sum(_worth(one) * _has(ours, one) for one in known.subjects) / (whole or 1)
            if kept >= _WORTH_READING and not asks_otherwise(ours, known, told):
                strange = sum(
                    _worth(one) * (1 - max(_has(known, one), _IN_THE_ANSWER * _is_in(told, one)))
                    for one in ours.subjects
                )
                yield _Pair(entry, text, strange, kept)


def _worth(subject: Subject) -> float:
    return _WORTH[subject.role]


def _is_in(text: str, subject: Subject) -> bool:
    return bool((found := subject.wording_in(text)) and not found.is_a_guess)


def _has(question: Question, subject: Subject) -> bool:
    """In its own words, or in those that the glossaries give for them."""
    synonyms = (word for one in question.subjects for word in one.synonyms)
    return _is_in(" ".join([question.text, *synonyms]), subject)


def _score(asked: Asked, pair: _Pair) -> float:
    models, known = inference(), pair.question
    implies, implied = models.entail([(asked.text, known), (known, asked.text)])
    (relevance,) = models.rerank(asked.text, [f"{known} {pair.entry.answer[:_ANSWER_READ]}"])
    return (
        pair.by_wording
        + _IMPLIES_WEIGHT * implies.entailment
        + _IMPLIED_WEIGHT * implied.entailment
        - _CONTRADICTS_WEIGHT * max(implies.contradiction, implied.contradiction)
        + _RELEVANCE_WEIGHT * relevance
    )
