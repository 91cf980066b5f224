"""A text's sentences, each with the lead-ins, items and provisos that it cannot stand without."""

import re
from collections.abc import Iterator

from apps.evidence.facts import Fact, Origin
from apps.evidence.layers import Layer
from apps.language import rules
from apps.language.outline import Node, outline
from apps.language.sentences import Span, line_spans, sentence_spans

POINTS_AT_LIST = re.compile(r"다음|각\s?[호목]|아래|following|:$")


def sentence_facts(chunk: Origin, text: str, layer: Layer = Layer.TEXT) -> list[Fact[Origin]]:
    lines = line_spans(text)
    roots = outline([line.of(text) for line in lines])
    return [
        Fact(chunk, text, *spans, layer=layer)
        for root in roots
        for spans in _of_node(text, lines, root, [], [])
        if not rules.is_deleted(spans[0].of(text))
    ]


def _of_node(
    text: str, lines: list[Span], node: Node, leads: list[Span], inherited: list[Span]
) -> Iterator[tuple[Span, list[Span], list[Span], list[Span]]]:
    """Each sentence's span, leads, items and provisos."""
    own = _sentences(text, lines[node.line])
    pointing = [span for span in own if POINTS_AT_LIST.search(span.of(text))]
    lead_in = pointing[0] if pointing else own[-1]
    items = [lines[index] for item in node.items for index in sorted(item.lines())]
    trailing = [span for index in node.provisos for span in _sentences(text, lines[index])]
    provisos_of_items = []
    for rule, *provisos in _rules(text, own):
        provisos += trailing
        for span in (rule, *provisos):
            others = [other for other in provisos if other != span]
            above = leads if span == rule else [*leads, rule]
            yield span, above, items if span == lead_in else [], others + inherited
            if span == lead_in:
                leads_of_items, provisos_of_items = [*above, span], others
    for item in node.items:
        yield from _of_node(text, lines, item, leads_of_items, provisos_of_items + inherited)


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
