"""Rule books repeat themselves. A correction of one copy of a rule holds for the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Q

from apps.documents.access import versions_in_force
from apps.documents.models import Chunk
from apps.evidence.facts import Fact
from apps.evidence.layers import Layer
from apps.grounding import likeness
from apps.language.inference.client import inference
from apps.search import wording
from apps.search.notes import Note, Sentence, notes_of, repeats
from apps.search.query import LONGEST_QUERY, Filters, understand
from apps.search.retrieval import candidates
from apps.search.statements import statements
from apps.tenants.actors import Actor

_SEARCHED = 30
_MOST_RULES = 5
# Far below what a copy shares, so that only chunks on other subjects are left unread.
_WORTH_READING = 0.2
_CONTRADICTS = 0.5


@dataclass(frozen=True)
class Overruling:
    chunk: Chunk
    note: Note
    is_readable: bool
    """A reader who may not see the correction must still not be given the old value."""


class Corrections:
    """The feedback in force, for one reader."""

    def __init__(self, reader: Actor) -> None:
        own = versions_in_force(reader)
        staff = versions_in_force(Actor.operator(reader.organization))
        corrected = Chunk.objects.exclude(human_feedback="").select_related("version__document")
        self._chunks = list(corrected.filter(Q(version__in=own) | Q(version__in=staff)))
        self._readable = set(own.values_list("id", flat=True)) if self._chunks else set()

    def overruling(self, text: str, context: str = "", of: Chunk | None = None) -> list[Overruling]:
        """The corrections of other chunks whose old wording this sentence repeats."""
        grams, topic = likeness.grams(text), wording.topic(of) if of else ""
        return [
            Overruling(chunk, note, chunk.version_id in self._readable)
            for chunk in self._chunks
            if chunk != of
            and sum(gram in chunk.text for gram in grams) >= _WORTH_READING * len(grams)
            for note in notes_of(chunk)
            if note.layer is Layer.HUMAN_FEEDBACK
            and any(repeats(old, text, context, topic) for old in _corrected(chunk, note))
        ]

    def of_copies_in(self, chunk: Chunk) -> list[Overruling]:
        """Those that overrule any sentence of the chunk that its own feedback has left alone."""
        if not self._chunks:
            return []
        done = _replaced(notes_of(chunk))
        return [
            found
            for one in statements(chunk)
            if one.layer is not Layer.HUMAN_FEEDBACK and (one.layer, one.span) not in done
            for found in self.overruling(one.text, context_of(one), chunk)
        ]


def _corrected(chunk: Chunk, note: Note) -> tuple[Sentence, ...]:
    """What it replaces or, where it is prose, the sentence that it contradicts."""
    is_prose = note.layer is Layer.HUMAN_FEEDBACK and not (chunk.table or note.adds_a_case)
    if is_prose and note.concerns and contradicts(note.text, note.concerns.text):
        return (note.concerns,)
    return note.replaces


@lru_cache(maxsize=2048)
def contradicts(correction: str, text: str) -> bool:
    """A correction in prose has no value to compare, so the model reads the two."""
    return inference().entail([(correction, text)])[0].contradiction > _CONTRADICTS


def context_of(statement: Fact[Chunk]) -> str:
    return " ".join([statement.chunk.source, *(s.of(statement.body) for s in statement.leads)])


def copies_of(actor: Actor, chunk: Chunk) -> list[Fact[Chunk]]:
    """The sentences of other chunks that still say what this chunk's feedback corrects."""
    replaced = [old for note in notes_of(chunk) for old in _corrected(chunk, note)][:_MOST_RULES]
    found = {(one.chunk.id, one.span): one for old in replaced for one in _copies(actor, old)}
    return [one for one in found.values() if one.chunk.lineage != chunk.lineage]


def _copies(actor: Actor, old: Sentence) -> Iterator[Fact[Chunk]]:
    query = understand(f"{old.topic} {old.text}"[:LONGEST_QUERY])
    for hit in candidates(actor, query, _SEARCHED, Filters()).hits:
        done = _replaced(notes_of(hit.chunk))
        for one in statements(hit.chunk):
            if (one.layer, one.span) not in done and repeats(
                old, one.text, context_of(one), wording.topic(hit.chunk)
            ):
                yield one


def _replaced(notes: Iterable[Note]) -> set[object]:
    return {(old.layer, old.span) for note in notes for old in note.replaces}
