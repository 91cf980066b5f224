"""What each sentence of a chunk's feedback or entity does to the text beneath it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from apps.documents.evidence import evidence_layers
from apps.documents.models import Chunk
from apps.evidence.layers import Layer
from apps.grounding import likeness
from apps.grounding import statements as grounding
from apps.grounding.corrections import trusted_statements
from apps.grounding.facts.actors import actors
from apps.grounding.facts.placing import TOPIC
from apps.grounding.passages import Passage
from apps.language import contrasts
from apps.language.sentences import Span
from apps.language.text import has_hangul
from apps.language.values.kinds import Side, Value
from apps.language.values.quantities import values
from apps.search import wording
from apps.search.glossary.phrases import shipped_by_key

_ADDS_A_CASE = re.compile(r"^\W*(?:다만|단\W|또한|추가로|참고로)|예외|에\s?한[해하]")
# Words about the correction itself, and words that name no subject.
_NO_SUBJECT = re.compile(
    r"정정|수정|변경|바뀌.*|맞[습음다].*|아[니닙닌].*|실제|현재|올해|이제|지금|기존|올바른|정확한|학년도.*"
    r"|기한|기간|마감일?|금액|최대|최소|학생|사람|본교|모든|[전후]?(?:까지)?(?:입니다|이에요|예요|이다)?"
)
# A reviewer writes in everyday words, so half of them in common is the same matter.
_SAME_MATTER = 0.5


@dataclass(frozen=True)
class Sentence:
    """One of a layer beneath a note."""

    layer: Layer
    span: Span
    text: str
    context: str
    """Its source and lead-ins."""
    topic: str
    old_values: tuple[Value, ...] = ()


@dataclass(frozen=True)
class Note:
    layer: Layer
    span: Span
    text: str
    values: tuple[Value, ...]
    """Those that it states, without those that it quotes only to deny."""
    replaces: tuple[Sentence, ...]
    concerns: Sentence | None
    """The nearest sentence, if it replaces none."""

    @property
    def adds_a_case(self) -> bool:
        return bool(self.concerns and _adds_a_case(self.text, self.concerns))

    def is_asked_by(self, question: str) -> bool:
        """Whether the question names this note's own subject."""
        return (
            bool(subject := _subject(self.text))
            and _share(subject, likeness.grams(question)) > _SAME_MATTER
        )

    def disputes(self, text: str) -> bool:
        """Whether the text has another value where the note has one."""
        return bool(_disputed(self.values, values(text)))


def notes_of(chunk: Chunk) -> tuple[Note, ...]:
    layers = {found.layer: found.text for found in evidence_layers(chunk)}
    if not layers.keys() - {Layer.TEXT}:
        return ()
    feedback, entity = layers.get(Layer.HUMAN_FEEDBACK, ""), layers.get(Layer.ENTITY, "")
    passage = Passage(1, chunk.text, chunk.source, entity, feedback)
    return tuple(_cached(passage, wording.topic(chunk)))


@lru_cache(maxsize=2048)
def _cached(passage: Passage, topic: str) -> list[Note]:
    return list(_notes(passage, topic))


def _notes(passage: Passage, topic: str) -> Iterator[Note]:
    standing, withdrawn = trusted_statements(passage)

    def sentence(one: grounding.Statement, old: Sequence[Value] = ()) -> Sentence:
        context = " ".join([passage.title, *(lead.text for lead in one.leads)])
        return Sentence(Layer(one.layer), one.span, one.evidence.quote, context, topic, tuple(old))

    for note in standing:
        if note.layer == Layer.TEXT:
            continue
        stated = tuple(value for value in note.values if not value.is_loose)
        replaced = [
            sentence(one, one.retracted) for one in standing + withdrawn if one.corrected_by is note
        ]
        lower = [one for one in standing if one.layer not in (note.layer, Layer.HUMAN_FEEDBACK)]
        nearest = None if replaced else _nearest(note, stated, lower)
        if nearest and _restates(note, stated, nearest, sentence(nearest)):
            replaced, nearest = [sentence(nearest, _disputed(stated, nearest.values))], None
        yield Note(
            Layer(note.layer),
            note.span,
            note.evidence.quote,
            stated,
            tuple(replaced),
            sentence(nearest) if nearest else None,
        )


def _words(text: str) -> list[list[frozenset[str]]]:
    """For each word, its own grams and those of each official word for it."""
    glossary = shipped_by_key()
    return [
        [frozenset(likeness.grams_of(word)), *map(likeness.grams, glossary.get(word, ()))]
        for word in likeness.words(_without_values(text))
        if len(word) > 1 and not _NO_SUBJECT.fullmatch(word)
    ]


def _without_values(text: str) -> str:
    for value in reversed(values(text)):
        text = f"{text[: value.start]} {text[value.end :]}"
    return text


def _share(text: str, known: frozenset[str]) -> float:
    found = [max(likeness.share(grams, known) for grams in word) for word in _words(text)]
    return sum(found) / len(found) if found else 0.0


def _subject(text: str) -> str:
    """What stands before its 은 or 는, if that names anything."""
    found = TOPIC.match(text)
    return found[1] if found and _words(found[1]) else ""


def _is_named(subject: str, text: str) -> bool:
    return not _words(subject) or _share(subject, likeness.grams(text)) > 0


def _nearest(
    note: grounding.Statement, stated: Sequence[Value], lower: Sequence[grounding.Statement]
) -> grounding.Statement | None:
    def nearness(one: grounding.Statement) -> float:
        alike = [a.unit == b.unit for a in stated for b in one.values if a.kind is b.kind]
        by_value = (bool(alike) + any(alike)) / 2
        return _share(note.text, one.grams) + _share(note.text, one.setting) / 2 + by_value

    best = max(lower, key=nearness, default=None)
    return best if best and (len(lower) == 1 or nearness(best) > 0) else None


def _disputed(stated: Sequence[Value], others: Sequence[Value]) -> list[Value]:
    new = [one for one in stated if not any(map(one.equals, others))]
    return [
        old
        for old in others
        if not old.is_loose
        and not any(map(old.equals, stated))
        and any(one.rivals(old) and _counts_alike(one, old) for one in new)
    ]


def _counts_alike(new: Value, old: Value) -> bool:
    """3일 안에 is no correction of 30일 전까지. A bare figure may correct either."""
    return new.phrase in ("", new.text) or (new.side is Side.BEFORE) == (old.side is Side.BEFORE)


def _restates(
    note: grounding.Statement, stated: Sequence[Value], old: grounding.Statement, place: Sentence
) -> bool:
    """The same rule with another value, in words that the verifier's stricter reading passes over."""
    if not _disputed(stated, old.values) or _adds_a_case(note.text, place):
        return False
    shares_no_language = not _words(note.text) or has_hangul(note.text) != has_hangul(old.text)
    return shares_no_language or _share(note.text, old.grams | old.setting) >= _SAME_MATTER


def _adds_a_case(note: str, old: Sentence) -> bool:
    whole = f"{old.context} {old.text}"
    return (
        bool(_ADDS_A_CASE.search(note))
        or not _is_named(_subject(note), whole)
        or contrasts.narrows(note, whole)
        or contrasts.opposed(_without_values(note), _without_values(whole))
    )


def repeats(old: Sentence, text: str, context: str = "", topic: str = "") -> bool:
    """Whether a sentence elsewhere gives the same rule, with the value that was corrected."""
    found = [*values(text), *actors(text)]
    if old.old_values and not any(a.equals(b) for a in old.old_values for b in found):
        return False
    ours, theirs = f"{old.context} {old.text}", f"{context} {text}"
    if (
        contrasts.opposed(f"{old.topic} {old.text}", f"{topic} {text}")
        or contrasts.opposed(old.context, context)
        or contrasts.narrows(ours, theirs)
        or contrasts.narrows(theirs, ours)
        or not _is_named(_subject(text), ours)
        or not _is_named(_subject(old.text) or old.topic, theirs)
    ):
        return False
    shares = (_share(text, likeness.grams(ours)), _share(old.text, likeness.grams(theirs)))
    # A withdrawn rule has no value to know it by, so its words must agree both ways.
    return (max(shares) if old.old_values else min(shares)) > _SAME_MATTER
