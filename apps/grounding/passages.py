"""The evidence that a text is checked against."""

from dataclasses import dataclass

from apps.evidence.layers import Layer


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
