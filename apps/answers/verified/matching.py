"""Decide whether a question is a verified answer's question in other words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from apps.answers.verified.subjects import Wording, ask_different_things, read
from apps.language import contrasts
from apps.language.inference.client import inference
from apps.language.terms import squeezed

# A logistic fit of "this is a paraphrase", rounded. The embedder's cosine is left out: look-alikes
# had higher cosines than paraphrases.
_IMPLIES_WEIGHT, _IMPLIED_WEIGHT, _CONTRADICTS_WEIGHT = 3.0, 2.5, 2.0
_STRANGE_WEIGHT, _KEPT_WEIGHT, _RELEVANCE_WEIGHT = 1.6, 1.3, 0.25
# A look-alike nearly always brings a noun of its own, so a question with none needs less proof.
_NOTHING_STRANGE, _NOTHING_STRANGE_BONUS = 0.5, 1.5
# Just above the best look-alike in the tuning cases. A paraphrase that falls short is still searched.
_MATCHES_FROM = 3.2
# The models read only pairs that keep this much of each other's subjects, and only a few.
_WORTH_READING, _MOST_READ = 0.3, 2
# With a noun of its own and no more than this of the other's, it has swapped the subject.
_MOSTLY_KEPT = 0.5
_ANSWER_READ = 200
_NUMBER = re.compile(r"\d{2,}")


@dataclass(frozen=True)
class Entry:
    questions: tuple[str, ...]
    answer: str
    sources: str

    @property
    def whole(self) -> str:
        return " ".join([*self.questions, self.answer, self.sources])


class Asked:
    def __init__(self, text: str) -> None:
        self.text, self.letters = text, squeezed(text)

    @cached_property
    def wording(self) -> Wording:
        return read([self.text])[0]

    @cached_property
    def vector(self) -> list[float]:
        return inference().embed([self.text])[0]

    def overlap(self, question: str) -> float:
        return self.wording.covered_by(squeezed(question))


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
    if exact := next((e for e in entries if asked.letters in map(squeezed, e.questions)), None):
        return exact
    pairs = sorted(_pairs(asked, entries), key=lambda pair: -pair.by_wording)
    scored = [(_score(asked, pair), pair.entry) for pair in pairs[:_MOST_READ]]
    score, entry = max(scored, key=lambda each: each[0], default=(0.0, None))
    return entry if score >= _MATCHES_FROM else None


def _pairs(asked: Asked, entries: Sequence[Entry]) -> Iterator[_Pair]:
    for entry in entries:
        nearest = sorted(entry.questions, key=lambda question: -asked.overlap(question))
        for wording in read(nearest[:_MOST_READ]):
            kept = wording.covered_by(asked.wording.letters)
            if kept >= _WORTH_READING and not _is_look_alike(asked.wording, wording, entry):
                known = f"{wording.letters} {squeezed(entry.whole)}"
                pair = _Pair(entry, wording.text, asked.wording.missing_from(known), kept)
                if pair.strange < 1 or kept > _MOSTLY_KEPT:
                    yield pair


def _is_look_alike(asked: Wording, known: Wording, entry: Entry) -> bool:
    """Differences that the models pass over, and that no score may outweigh."""
    ours, theirs = asked.text, known.text
    mentioned = f"{known.letters} {squeezed(entry.whole)}"
    return (
        contrasts.opposed(ours, theirs)
        or contrasts.narrows(ours, entry.whole)
        or contrasts.narrows(theirs, f"{ours} {asked.letters}")
        or contrasts.names_other_period(ours, entry.whole)
        or contrasts.names_other_period(theirs, ours)
        or contrasts.names_other_role(ours, " ".join([*entry.questions, known.letters]))
        or not set(_NUMBER.findall(ours)) <= set(_NUMBER.findall(entry.whole))
        or ask_different_things(ours, theirs)
        # 재학증명서 and 졸업증명서
        or bool(asked.heads_missing_from(mentioned) & known.heads_missing_from(asked.letters))
    )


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
