"""Turn chosen statements into an answer's text and numbered citations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from apps.answers.models import Citation
from apps.documents.models import Chunk
from apps.evidence.layers import Layer
from apps.language import rules
from apps.language.sentences import Span
from apps.search.statements import Statement, layer_text

# A short lead-in reads naturally above its item. A long one would push the answer out of sight.
_SHORT_LEAD = 120


@dataclass(frozen=True)
class Quotation:
    text: str = ""
    citations: list[Citation] = field(default_factory=list)


def quote(statements: Sequence[Statement]) -> Quotation:
    lines: list[str] = []
    citations: list[Citation] = []
    for statement, *siblings in _by_list(statements):
        chunk = statement.chunk
        for span in _spans(statement, siblings):
            quoted = span.of(statement.body)
            if any(
                citation.source == chunk.source and quoted in citation.quote
                for citation in citations
            ):
                continue
            citations.append(cite(chunk, span, len(citations) + 1, statement.layer))
            shown = quoted[1:].lstrip() if rules.PARAGRAPH_MARK.match(quoted) else quoted
            lines.append(f"{shown} [{len(citations)}]")
    return Quotation("\n".join(lines), citations)


def cite(chunk: Chunk, span: Span, number: int, layer: str = Layer.TEXT) -> Citation:
    body = layer_text(chunk, layer)
    return Citation(
        number=number,
        chunk=chunk,
        document_id=chunk.version.document_id,
        source=chunk.source,
        page=chunk.page,
        start=span.start,
        end=span.end,
        quote=span.of(body),
        layer=str(layer),
        layer_text="" if layer == Layer.TEXT else body,
    )


def _runs(items: Sequence[Span], body: str) -> list[Span]:
    """A list is one quote, unless a corrected item has been taken out of it."""
    runs: list[Span] = []
    for item in items:
        if runs and not body[runs[-1].end : item.start].strip():
            item = Span(runs.pop().start, item.end)
        runs.append(item)
    return runs


def _by_list(statements: Sequence[Statement]) -> list[list[Statement]]:
    """Items of one list stay together, under the one lead-in."""
    groups: dict[object, list[Statement]] = {}
    for statement in statements:
        key = (statement.chunk.id, statement.body, tuple(statement.leads) or statement.span)
        groups.setdefault(key, []).append(statement)
    return list(groups.values())


def _spans(statement: Statement, siblings: list[Statement]) -> Iterator[Span]:
    """The statement first, then its conditions and exceptions."""
    leads = statement.leads
    lead_first = sum(lead.end - lead.start for lead in leads) <= _SHORT_LEAD
    if lead_first:
        yield from leads
    for each in (statement, *siblings):
        yield each.span
        yield from _runs(each.items, each.body)
        # An exception to one item alone must not seem to follow from the next.
        yield from (span for span in each.provisos if span.start > each.span.start and siblings)
    if not lead_first:
        yield from leads
    for each in (statement, *siblings):
        yield from each.provisos
