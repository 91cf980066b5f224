"""The evidence that a text is checked against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from apps.evidence.amendments import Amendment
from apps.evidence.facts import Fact
from apps.evidence.layers import Layer


class Replacement(NamedTuple):
    """What a later notice says in place of one of a passage's facts."""

    amendment: Amendment[Any]
    notice: "Passage"


@dataclass(frozen=True)
class Passage:
    number: int
    """The n by which a text cites it as [n]."""
    text: str
    title: str = ""
    """Where it stands, as a person would cite it: 학칙 제40조(휴학)."""
    entity: str = ""
    """The text rendering of its structured data."""
    human_feedback: str = ""
    id: str = ""
    """The caller's own name for it, handed back with each piece of evidence."""
    relevant: bool = True
    """Whether source coverage counts it."""
    facts: Sequence[Fact[Any]] | None = field(default=None, compare=False, repr=False)
    """As read with the whole of its document. Without them, they are read from `text` alone."""
    replacements: Sequence[Replacement] = field(default=(), compare=False, repr=False)
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False, repr=False)
    """The words that it may use for everyday ones."""

    def layer(self, layer: Layer) -> str:
        return str(getattr(self, layer))


@dataclass(frozen=True)
class Evidence:
    """An exact slice of one layer of one passage."""

    passage: int
    passage_id: str
    title: str
    layer: Layer
    start: int
    end: int
    quote: str

    @classmethod
    def of(cls, passage: Passage, layer: Layer, start: int, end: int) -> "Evidence":
        quote = passage.layer(layer)[start:end]
        return cls(passage.number, passage.id, passage.title, layer, start, end, quote)


def numbered(passages: Sequence[Passage]) -> tuple[Passage, ...]:
    """From 1, in this order. So are the notices among them, wherever they replace something."""
    by_id = {one.id: replace(one, number=n) for n, one in enumerate(passages, 1)}
    return tuple(
        replace(
            one,
            number=n,
            replacements=[
                Replacement(amendment, by_id.get(notice.id) or replace(notice, number=0))
                for amendment, notice in one.replacements
            ],
        )
        for n, one in enumerate(passages, 1)
    )
