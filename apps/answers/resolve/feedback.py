"""Put reviewers' corrections in place of the statements that they supersede."""

from collections.abc import Iterator
from dataclasses import replace

from apps.answers.resolve.findings import Finding, Way
from apps.answers.understand.question import Question
from apps.documents.models import Chunk
from apps.evidence.facts import Fact, Form
from apps.evidence.layers import Layer
from apps.language import contrasts
from apps.language.asking import wanted_value
from apps.language.sentences import Span
from apps.search.copies import Corrections, context_of, contradicts
from apps.search.notes import Note, Sentence, notes_of
from apps.search.statements import layer_text, statements
from apps.tenants.actors import Actor


def corrected(reader: Actor, question: Question, finding: Finding) -> Finding:
    """The finding, with nothing left in it that feedback has corrected."""
    if not finding.facts and not finding.deferring:
        return finding
    current = _Current(question.text, Corrections(reader))
    if finding.deferring and not finding.facts:
        found = list(current.of(finding.deferring))
        # "The rest is set elsewhere" has its answer once a reviewer has written what was set.
        if given := [s for s in found if s.layer is not Layer.TEXT and current.answers(s.text)]:
            return replace(finding, way=Way.QUOTE, facts=given, deferring=None)
        stands = any(s.layer is Layer.TEXT for s in found)
        return finding if stands else replace(finding, deferring=None)
    # A table that a reviewer has written anew is read as a table, and is its own correction.
    facts = [
        one for fact in finding.facts for one in ([fact] if _is_mended(fact) else current.of(fact))
    ]
    if facts == finding.facts:
        return finding
    facts = list({(s.chunk.id, s.layer, s.span, s.column): s for s in facts}.values())
    return replace(
        finding, way=Way.QUOTE if facts else Way.NONE, facts=facts, changes=[], is_yes=None
    )


def _is_mended(fact: Fact[Chunk]) -> bool:
    return fact.column is not None and fact.layer is Layer.HUMAN_FEEDBACK


class _Current:
    def __init__(self, question: str, corrections: Corrections) -> None:
        self._question, self._corrections = question, corrections
        self._wanted = wanted_value(question)

    def answers(self, text: str) -> bool:
        return not self._wanted or self._wanted.is_given(text)

    def of(self, statement: Fact[Chunk]) -> Iterator[Fact[Chunk]]:
        """What to quote for it: the corrections that bear on it, and what they leave standing."""
        chunk, notes = statement.chunk, notes_of(statement.chunk)
        own = [n for n in notes if n.layer is statement.layer and _overlap(n.span, statement.span)]
        if own and own[0].concerns and self._is_for_others(own[0]):
            rule = own[0].concerns
            yield from (s for s in statements(chunk) if _is_at(rule, s, s.span))
        before: list[Fact[Chunk]] = []
        after: list[Fact[Chunk]] = []
        gone: set[Span] = set()
        for span in (statement.span, *statement.leads, *statement.items, *statement.provisos):
            placed = before if span not in statement.provisos else after
            for note in notes:
                if any(_is_at(old, statement, span) for old in note.replaces):
                    placed.append(_quotable(chunk, note))
                    gone.add(span)
                elif note.concerns and _is_at(note.concerns, statement, span):
                    leads = self._leads(note, statement)
                    (placed if leads else after).append(_quotable(chunk, note))
                    if leads and self._contradicts(note, span.of(statement.body)):
                        gone.add(span)
            if span not in gone and statement.layer is not Layer.HUMAN_FEEDBACK:
                text = span.of(statement.body)
                for found in self._corrections.overruling(text, context_of(statement), chunk):
                    placed += [_quotable(found.chunk, found.note)] * found.is_readable
                    gone.add(span)
        yield from before
        yield from _rest(statement, gone) if before or statement.span not in gone else ()
        yield from after

    def _is_for_others(self, note: Note) -> bool:
        return note.adds_a_case and (
            contrasts.narrows(note.text, self._question)
            or contrasts.opposed(note.text, self._question)
        )

    def _leads(self, note: Note, statement: Fact[Chunk]) -> bool:
        if note.adds_a_case:
            named = contrasts.narrows(self._question, statement.reading()) or note.is_asked_by(
                self._question
            )
            return named and not self._is_for_others(note)
        return self.answers(note.text) or not self.answers(statement.reading())

    def _contradicts(self, note: Note, text: str) -> bool:
        if note.adds_a_case:
            return False
        if self._wanted and note.disputes(text):
            return True
        return contradicts(note.text, text)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _is_at(sentence: Sentence, statement: Fact[Chunk], span: Span) -> bool:
    return sentence.layer is statement.layer and _overlap(sentence.span, span)


def _quotable(chunk: Chunk, note: Note) -> Fact[Chunk]:
    """With the sentences after it on its line that correct nothing else, as they explain it."""
    body, following = layer_text(chunk, note.layer), []
    for other in notes_of(chunk):
        if other.layer is note.layer and other.span.start >= note.span.end:
            if other.replaces or "\n" in body[note.span.end : other.span.start]:
                break
            following.append(other.span)
    return Fact(chunk, body, note.span, provisos=following, layer=note.layer)


def _rest(statement: Fact[Chunk], gone: set[Span]) -> Iterator[Fact[Chunk]]:
    """Its conditions and exceptions outlive a corrected value."""
    leads, items, provisos = (
        [span for span in spans if span not in gone]
        for spans in (statement.leads, statement.items, statement.provisos)
    )
    if not gone:
        yield statement
    elif statement.span not in gone:
        yield replace(statement, leads=leads, items=items, provisos=provisos)
    else:
        for span in (*items, *provisos):
            yield replace(statement, span=span, leads=[], items=[], provisos=[], form=Form.SENTENCE)
