"""The quotable statements of a chunk: a sentence or table row, with what it cannot stand without."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from apps.documents.entities import Entity
from apps.documents.evidence import evidence_layers
from apps.documents.models import Chunk
from apps.evidence.layers import Layer
from apps.language import rules
from apps.language.outline import Node, outline
from apps.language.sentences import Span, line_spans, sentence_spans

_POINTS_AT_LIST = re.compile(r"다음|각\s?[호목]|아래|following|:$")


@dataclass(frozen=True)
class Statement:
    chunk: Chunk
    body: str
    """The text that the spans point into: one layer of the chunk."""
    span: Span
    leads: list[Span] = field(default_factory=list)
    """The lead-ins of a list item, or the rule that a proviso qualifies."""
    items: list[Span] = field(default_factory=list)
    """The list that it introduces."""
    provisos: list[Span] = field(default_factory=list)
    layer: Layer = Layer.TEXT

    @property
    def text(self) -> str:
        return self.span.of(self.body)

    def reading(self, *, whole: bool = False) -> str:
        """As one passage. `whole` adds its provisos."""
        spans = [*self.leads, self.span, *self.items, *(self.provisos if whole else [])]
        return "\n".join(span.of(self.body) for span in spans)


def layer_text(chunk: Chunk, layer: str) -> str:
    """Empty if that layer is no evidence."""
    return next((found.text for found in evidence_layers(chunk) if found.layer == layer), "")


def statements(chunk: Chunk) -> list[Statement]:
    """Of every layer that is evidence, the most trusted first."""
    found = [
        statement if each.layer is Layer.TEXT else replace(statement, layer=each.layer)
        for each in evidence_layers(chunk)
        for statement in _of_text(chunk, each.text, bool(chunk.table) and each.layer is Layer.TEXT)
    ]
    return [one for one in found if not _is_entity_title(one)]


def _is_entity_title(statement: Statement) -> bool:
    if statement.layer is not Layer.ENTITY:
        return False
    entity = Entity.of(statement.chunk.entity)
    return bool(entity.details) and statement.span.end <= len(entity.title)


def _of_text(chunk: Chunk, text: str, is_table: bool) -> list[Statement]:
    lines = line_spans(text)
    if is_table:
        return [Statement(chunk, text, line) for line in lines]
    roots = outline([line.of(text) for line in lines])
    found = [each for root in roots for each in _of_node(chunk, text, lines, root, [], [])]
    return [statement for statement in found if not rules.is_deleted(statement.text)]


def _of_node(
    chunk: Chunk, text: str, lines: list[Span], node: Node, leads: list[Span], inherited: list[Span]
) -> Iterator[Statement]:
    own = _sentences(text, lines[node.line])
    pointing = [span for span in own if _POINTS_AT_LIST.search(span.of(text))]
    lead_in = pointing[0] if pointing else own[-1]
    items = [lines[index] for item in node.items for index in sorted(item.lines())]
    trailing = [span for index in node.provisos for span in _sentences(text, lines[index])]
    provisos_of_items = []
    for rule, *provisos in _rules(text, own):
        provisos += trailing
        for span in (rule, *provisos):
            others = [other for other in provisos if other != span]
            above = leads if span == rule else [*leads, rule]
            yield Statement(
                chunk, text, span, above, items if span == lead_in else [], others + inherited
            )
            if span == lead_in:
                leads_of_items, provisos_of_items = [*above, span], others
    for item in node.items:
        yield from _of_node(chunk, text, lines, item, leads_of_items, provisos_of_items + inherited)


def _sentences(text: str, line: Span) -> list[Span]:
    return [
        Span(line.start + start, line.start + end) for start, end in sentence_spans(line.of(text))
    ]


def _rules(text: str, sentences: list[Span]) -> list[list[Span]]:
    """Each sentence that states a rule, followed by those that qualify it."""
    groups: list[list[Span]] = []
    for span in sentences:
        if groups and rules.PROVISO.match(span.of(text)):
            groups[-1].append(span)
        else:
            groups.append([span])
    return groups
