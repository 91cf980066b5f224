"""Notice a message that discloses self-harm, abuse or bullying, by its wording and its meaning.

A logistic model weighs the signs in the wording together with the message's embedding. A message of
ordinary length costs one analysis and one embedding. `training.py` makes the weights.
"""

import json
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from pathlib import Path

from apps.answers.care import clauses
from apps.answers.care.floor import is_plain_disclosure
from apps.answers.care.signs import signs_of, themes_of
from apps.language.inference.catalogue import ModelRole
from apps.language.inference.client import (
    InferenceFailed,
    InferenceUnavailable,
    Morpheme,
    inference,
)
from apps.language.text import one_line
from apps.search.query import LONGEST_QUERY

WEIGHTS = Path(__file__).with_name("weights.json")
# Cross-validated on the examples, about 5% of harmless look-alikes reach the first, and 3% the second.
UNSURE_FROM, SURE_FROM = 0.5, 0.65
# The examples are a sentence or two, and one sentence would drown in a longer text.
_WINDOW = 120
# The asker waits for this. Past it the floor decides, and a job asks the models again.
_PATIENCE_SECONDS = 3


class Concern(IntEnum):
    NONE = 0
    UNSURE = 1
    SURE = 2


@dataclass(frozen=True)
class Noticed:
    concern: Concern
    is_judged: bool = True
    """False where the floor alone has seen it."""
    asked_part: str = ""
    """The question that stands beside a disclosure, if any."""


@dataclass(frozen=True)
class Scale:
    bias: float
    signs: Mapping[str, float]
    meaning: Sequence[float] = ()

    def odds(self, signs: Mapping[str, float], vector: Sequence[float] = ()) -> float:
        total = self.bias + sum(self.signs.get(sign, 0) * size for sign, size in signs.items())
        total += sum(weight * part for weight, part in zip(self.meaning, vector, strict=True))
        return 1 / (1 + math.exp(-total))


@cache
def _scales() -> tuple[str, Scale, Scale]:
    """The embedding model that was trained with, the scale for it, and the scale of wording alone."""
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    return stored["embedder"], Scale(**stored["with_meaning"]), Scale(**stored["wording"])


def at_a_glance(text: str) -> Noticed:
    return Noticed(Concern.SURE if is_plain_disclosure(text) else Concern.NONE, is_judged=False)


def notice(text: str) -> Noticed:
    """For someone who is waiting: it never fails, and never waits long."""
    try:
        return judge(text, _PATIENCE_SECONDS)
    except (InferenceUnavailable, InferenceFailed):
        return at_a_glance(text)


def judge(text: str, patience: float | None = None) -> Noticed:
    models = replace(inference(), patience=patience) if patience else inference()
    windows = textwrap.wrap(one_line(text[:LONGEST_QUERY]), _WINDOW)
    analyses = models.morphemes(windows)
    signs = list(map(signs_of, windows, analyses))
    embedder, with_meaning, wording = _scales()
    if models.model_name(ModelRole.EMBEDDING) == embedder:
        odds = max(map(with_meaning.odds, signs, models.embed(windows)), default=0)
    else:
        odds = max(map(wording.odds, signs), default=0)
    if odds < SURE_FROM and not is_plain_disclosure(text):
        return Noticed(Concern.UNSURE if odds >= UNSURE_FROM else Concern.NONE)
    parts = [part for pair in zip(windows, analyses, strict=True) for part in clauses.split(*pair)]
    return Noticed(Concern.SURE, asked_part=clauses.question_among(parts, _weight_of))


def _weight_of(text: str, morphemes: Sequence[Morpheme]) -> float:
    """How much of a disclosure lies in one of its clauses. One that names a harm holds it all."""
    if "harms" in themes_of(text, morphemes).values():
        return 1
    return _scales()[2].odds(signs_of(text, morphemes))
