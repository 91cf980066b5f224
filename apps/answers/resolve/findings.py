"""What a question came to, before it is worded."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from apps.documents.models import Chunk
from apps.evidence.facts import Fact
from apps.language.values.days import Days

_SETTLED_FROM = 0.8


class Way(StrEnum):
    """How its facts give the answer."""

    QUOTE = "quote"
    """Word for word, each with its conditions."""
    PASSAGE = "passage"
    """A whole reply, section or procedure, in the document's order."""
    VALUE = "value"
    """The value of each, with what it is the value of."""
    RECORD = "record"
    """All that a table says of each thing."""
    NAMES = "names"
    """The things alone, as a list."""
    SUM = "sum"
    QUESTION_BACK = "question_back"
    NONE = "none"


class Operand(NamedTuple):
    fact: Fact[Chunk]
    label: str
    amount: Fraction


@dataclass(frozen=True)
class Finding:
    way: Way = Way.NONE
    facts: list[Fact[Chunk]] = field(default_factory=list)
    strength: float = 0.0
    """How sure it is, from 0 to 1."""
    is_yes: bool | None = None
    operands: list[Operand] = field(default_factory=list)
    times: int = 1
    """What the operands' sum is multiplied by."""
    asks_for: str = ""
    """The dimension that a question back is about."""
    choices: list[str] = field(default_factory=list)
    missing_day: Days | None = None
    """The day that was asked about, where its menu or calendar covers only others."""
    deferring: Fact[Chunk] | None = None
    """The governing rule, when it only leaves the detail to somewhere else."""
    changes: list[Fact[Chunk]] = field(default_factory=list)
    """Those of its facts that a later notice has put in. They are told by themselves."""
    amends: list[Fact[Chunk]] = field(default_factory=list)
    """Earlier facts that say otherwise, and that nobody has yet declared replaced."""
    read: list[Chunk] = field(default_factory=list)
    """The nearest passages, the best first."""
    relevant: list[Chunk] = field(default_factory=list)
    """Those of them that bear on the question as much as the best."""

    @property
    def is_settled(self) -> bool:
        if not self.answers:
            return bool(self.choices or self.missing_day)
        if self.changes or self.amends:
            # A writing model would be shown the replaced value too.
            return True
        return self.way not in (Way.QUOTE, Way.PASSAGE) and self.strength >= _SETTLED_FROM

    @property
    def answers(self) -> bool:
        return self.way not in (Way.NONE, Way.QUESTION_BACK)


def logistic(logit: float) -> float:
    return 0.5 + math.tanh(logit / 2) / 2
