"""Turn chosen statements into an answer's text and numbered citations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from apps.answers.models import Citation
from apps.answers.statements import Statement
from apps.documents.models import Chunk
from apps.language import rules
from apps.language.sentences import Span

# A short lead-in reads naturally above its item. A long one would push the answer out of sight.
_SHORT_LEAD = 120


@dataclass(frozen=True)
class Quotation:
    text: str = ""
    citations: list[Citation] = field(default_factory=list)


def quote(statements: Sequence[Statement]) -> Quotation:
    lines: list[str] = []
    citations: list[Citation] = []
    for statement in statements:
        chunk = statement.chunk
        for span in _spans(statement):
            quoted = span.of(chunk.text)
            if any(
                citation.source == chunk.source and quoted in citation.quote
                for citation in citations
            ):
                continue
            citations.append(cite(chunk, span, len(citations) + 1))
            shown = quoted[1:].lstrip() if rules.PARAGRAPH_MARK.match(quoted) else quoted
            lines.append(f"{shown} [{len(citations)}]")
    return Quotation("\n".join(lines), citations)


def cite(chunk: Chunk, span: Span, number: int) -> Citation:
    return Citation(
        number=number,
        chunk=chunk,
        document_id=chunk.version.document_id,
        source=chunk.source,
        page=chunk.page,
        start=span.start,
        end=span.end,
        quote=span.of(chunk.text),
    )


def _spans(statement: Statement) -> Iterator[Span]:
    """The statement first, then its conditions and exceptions."""
    leads, items = statement.leads, statement.items
    lead_first = sum(lead.end - lead.start for lead in leads) <= _SHORT_LEAD
    if lead_first:
        yield from leads
    yield statement.span
    if items:
        yield Span(items[0].start, items[-1].end)
    if not lead_first:
        yield from leads
    yield from statement.provisos
