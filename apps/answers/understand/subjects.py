"""The things that a question speaks of, each with the words that a document may use for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from apps.answers.understand.wordings import Manner, Wording, prepared, wording_of
from apps.answers.understand.words import SLIGHT, VERBS, as_typed, words_in, written_with
from apps.language.hangul import respellings
from apps.language.inference.client import Morpheme
from apps.language.sentences import Span
from apps.language.text import has_hangul
from apps.search.glossary.phrases import Phrase, plainer

# These may name a thing (추가 모집, 특별 활동), but as 추가로 and 특별한 they only say how.
_MANNERS = {
    "추가",
    "별도",
    "특별",
    "개별",
    "개인",
    "단독",
    "임시",
    "정식",
    "공식",
    "자동",
    "무조건",
    "따로",
}
# A noun with one of these is the fee, the class or the room of its stem.
_SUFFIXES = "비료값반부실일장증"
# How surely a text that has it speaks of the subject.
_OWN_WORD, _INSIDE_A_WORD, _SYNONYM, _STEM, _PLAINER, _PART = 1.0, 0.94, 0.92, 0.78, 0.75, 0.62


class SubjectRole(Enum):
    NAMED = auto()
    """A fact that lacks it is about something else."""
    STORY = auto()
    """It belongs to what the asker tells beside the question."""
    ACTION = auto()
    """A verb, which a document seldom has in the asker's words."""
    SLIGHT = auto()


_WEIGHTS = {
    SubjectRole.NAMED: 1.0,
    SubjectRole.STORY: 0.8,
    SubjectRole.ACTION: 0.6,
    SubjectRole.SLIGHT: 0.2,
}


@dataclass(frozen=True, eq=False)
class Subject:
    word: str
    role: SubjectRole
    span: Span
    wordings: tuple[Wording, ...]
    """The surest first."""
    share: float = 1.0
    """Nouns that are written as one word, as 스키 and 캠프 are, count little more than one."""

    @property
    def weight(self) -> float:
        return _WEIGHTS[self.role] * self.share

    @property
    def synonyms(self) -> list[str]:
        return [one.written for one in self.wordings if one.written]

    def strength_in(self, text: str) -> float:
        """From 0 to 1."""
        return found.strength if (found := self.wording_in(text)) else 0.0

    def wording_in(self, text: str) -> Wording | None:
        searched = prepared(text)
        return next((one for one in self.wordings if one.is_in(searched)), None)


def subjects_of(
    text: str,
    morphemes: Sequence[Morpheme],
    phrases: Sequence[Phrase],
    glossary: Mapping[str, Sequence[str]],
    taken: Sequence[Span],
    story: Sequence[Span],
) -> list[Subject]:
    """`taken` are the spans that have been read as a day, a qualifier or the asking itself."""
    words = list(words_in(morphemes, taken))
    entries = sorted(
        (one for one in phrases if glossary.get(one.key)), key=lambda one: one.first - one.last
    )
    spans = [Span(morphemes[places[0]].start, morphemes[places[-1]].end) for places in words]
    found: dict[str, Subject] = {}
    for places, span in zip(words, spans, strict=True):
        own = [morphemes[at] for at in places]
        word = prepared("".join(one.form for one in own)).joined
        core = max(places, key=lambda at: len(morphemes[at].form))
        is_verb = own[0].tag.startswith(VERBS)
        covering = [one for one in entries if one.first <= places[0] and places[-1] <= one.last]
        is_cut = len(word) == 1 or (
            len(word) == 2 and not any(span.start == other.end for other in spans)
        )
        if is_cut and not is_verb and (whole := written_with(span, text, taken)) != span:
            span, word, covering = whole, whole.of(text), []
        is_light = is_verb and f"{word}다" in SLIGHT
        is_left_over = (
            len(word) == 1 and not is_verb and any(part.end == span.start for part in taken)
        )
        if (
            not word
            or is_left_over
            or (is_light and not any(one.last > one.first for one in covering))
        ):
            continue
        official = [each for one in covering for each in glossary[one.key]] + list(
            glossary.get(word, ()) if not is_verb else ()
        )
        stem = "" if is_verb else _stem(word, morphemes[core].form.lower())
        of_stem = [stem, *glossary.get(stem, ())] if stem else []
        # 인강용 노트북 is a 노트북.
        is_aside = text.startswith("용 ", span.end) or any(
            part.start <= span.start < part.end for part in story
        )
        is_a_manner = word in _MANNERS and text.startswith(
            ("로", "으로", "한", "히", "하게"), span.end
        )
        role = SubjectRole.SLIGHT if is_a_manner else _role(word, own, is_aside, text)
        is_joined = not is_verb and any(
            span.start == other.end or span.end == other.start for other in spans if other != span
        )
        typed = prepared(as_typed(span, spans, text)).joined
        as_one = (
            [wording_of(typed, _OWN_WORD, is_own=True, is_noun=True)]
            if typed not in ("", word) and not (is_verb and typed == span.of(text))
            else []
        )
        subject = Subject(
            word,
            role,
            span,
            (
                *as_one,
                *_wordings(
                    "" if is_light else word,
                    is_verb,
                    official,
                    of_stem,
                    len(own) == len(word) == 2,
                ),
            ),
            0.7 if is_joined else 1.0,
        )
        if word not in found or subject.weight > found[word].weight:
            found[word] = subject
    return list(found.values())


def _stem(word: str, core: str) -> str:
    """Without the one syllable that makes it the fee, the class or the room of something."""
    if len(word) > 2 and word[-1] in _SUFFIXES:
        core = word[:-1]
    is_derived = (
        len(word) - len(core) == 1
        and len(core) > 1
        and not (word[0].isdigit() or word[-1].isascii())
    )
    return core if is_derived and core not in SLIGHT else ""


def _wordings(
    word: str, is_verb: bool, official: Sequence[str], of_stem: Sequence[str], is_two_words: bool
) -> tuple[Wording, ...]:
    wordings = [
        wording_of(each, _SYNONYM)
        for each in dict.fromkeys(official)
        if prepared(each).joined not in ("", word)
    ]
    if is_verb:
        return (*([wording_of(f"{word}다", _SYNONYM, is_own=True)] if word else []), *wordings)
    wordings[:0] = [
        Wording(word, Manner.WHOLE, _OWN_WORD),
        wording_of(word, _INSIDE_A_WORD, is_own=True, is_noun=True),
    ]
    wordings += [wording_of(each, _STEM, is_own=True) for each in of_stem]
    if is_two_words:
        wordings.append(Wording(" ".join(word), Manner.WHOLE, _INSIDE_A_WORD))
    # A document may be as plain as a question: 일어나기 for 기상, 불 끄기 for 소등.
    wordings += [
        replace(wording_of(each, _PLAINER), is_a_guess=True) for each in plainer().get(word, ())
    ]
    # 주니어C is no misspelling of 주니어A.
    may_be_mistyped = not word[-1].isascii()
    if may_be_mistyped and len(word) > 2:
        # 전동킥보드 as 동킥보드 or 전동킥보, and one mistyped letter.
        parts = [word[1:], word[:-1], word[:3], word[-3:]] if len(word) > 3 else []
        wordings += [
            Wording(each, Manner.INSIDE, _PART, is_a_guess=True)
            for each in (*parts, *respellings(word))
        ]
    if may_be_mistyped and len(word) != 2:
        manner = Manner.ENDING if len(word) == 1 else Manner.SOUND
        wordings.append(Wording(word, manner, _PART, is_a_guess=True))
    if 1 < len(word) < 5 and not word.isascii() and not official:
        wordings += [
            Wording(each, Manner.INITIALS, _PART, is_a_guess=True) for each in (word, *of_stem[:1])
        ]
    return tuple(wordings)


def _role(word: str, own: Sequence[Morpheme], is_story: bool, text: str) -> SubjectRole:
    if own[0].tag.startswith(VERBS):
        return SubjectRole.ACTION
    # Among Korean words, A is a grade or a class, as B is, and no English article.
    is_a_letter = len(word) == 1 and word.isascii() and has_hangul(text)
    if (word in SLIGHT and not is_a_letter) or word.isdigit() or own[-1].tag == "XR":
        return SubjectRole.SLIGHT
    return SubjectRole.STORY if is_story else SubjectRole.NAMED
