"""A question with what a right answer to it must have, and how a text is held against that."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from apps.grounding.claims import CITATION_MARK
from apps.language.terms import squeezed
from apps.language.text import one_line, tidy
from apps.search.query import checked_text
from apps.tenants.refusals import Refusal

LONGEST_LABEL = 100
# The longest answer that the product gives.
LONGEST_REFERENCE = 3_500
MOST_PHRASES = 20

Wordings = list[str]
"""Ways to say one thing. Any of them will do."""

_HANJA_GLOSS = re.compile(r"(?<=[가-힣])\([\u4e00-\u9fff\uf900-\ufaff]+\)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
# What changes a value stays: the point of 3.5, the sign of B+, the unit of 50%.
_GAP = re.compile(r"(?:[^\w.+%]|_|\u119e|(?<!\d)\.|\.(?!\d))+")


@dataclass(frozen=True)
class Labelled:
    question: str
    label: str = ""
    kind: str = ""
    answerable: bool = True
    reference: str = ""
    evidence: list[Wordings] = field(default_factory=list)
    """Phrases of the library. An answer needs the passage of each."""
    must_contain: list[Wordings] = field(default_factory=list)
    """The key facts."""


def checked(given: Labelled) -> Labelled:
    if not one_line(given.question):
        raise Refusal("empty", _("질문이 비어 있습니다."))
    made = Labelled(
        checked_text(given.question),
        one_line(given.label),
        one_line(given.kind),
        given.answerable,
        tidy(given.reference),
        _phrases(given.evidence),
        _phrases(given.must_contain),
    )
    for text, limit in (
        (made.label, LONGEST_LABEL),
        (made.kind, LONGEST_LABEL),
        (made.reference, LONGEST_REFERENCE),
        *((" ".join(group), LONGEST_REFERENCE) for group in made.evidence + made.must_contain),
    ):
        if len(text) > limit:
            message = _("너무 깁니다. %(limit)s자 안으로 줄여 주세요.")
            raise Refusal("too_long", message % {"limit": limit})
    if max(len(made.evidence), len(made.must_contain)) > MOST_PHRASES:
        message = _("근거 구절과 핵심 사실은 각각 %(limit)s개까지 적을 수 있습니다.")
        raise Refusal("too_long", message % {"limit": MOST_PHRASES})
    if not made.answerable and (made.evidence or made.must_contain):
        raise Refusal(
            "invalid", _("답이 없는 질문에는 근거 구절이나 핵심 사실을 적을 수 없습니다.")
        )
    return made


def _phrases(groups: Iterable[Wordings]) -> list[Wordings]:
    """A dash that stands for "none" would be found in every text, so it is dropped."""
    kept = ([one_line(one) for one in dict.fromkeys(group) if squeezed(one)] for group in groups)
    return [group for group in kept if group]


def contains(passage: str, evidence: Wordings) -> bool:
    """Whatever its spacing, punctuation and Hanja glosses."""
    text, *phrases = (squeezed(_HANJA_GLOSS.sub("", one)) for one in (passage, *evidence))
    return any(phrase in text for phrase in phrases)


def states(text: str, fact: Wordings) -> bool:
    """As a whole value: 15일 and 3.5일 do not state 5일."""
    plain = _compact(CITATION_MARK.sub("", text))
    for wording in filter(None, map(_compact, fact)):
        before = r"(?<![\d.])" if wording[0].isdigit() else ""
        after = r"(?!\d|\.0*[1-9])" if wording[-1].isdigit() else ""
        if re.search(before + re.escape(wording) + after, plain):
            return True
    return False


def share_stated(text: str, facts: Sequence[Wordings]) -> float | None:
    return sum(states(text, fact) for fact in facts) / len(facts) if facts else None


def _compact(text: str) -> str:
    text = _THOUSANDS.sub("", unicodedata.normalize("NFKC", _HANJA_GLOSS.sub("", text)).lower())
    return re.sub(r"(?<!\d) | (?!\d)", "", _GAP.sub(" ", text))


def as_lines(groups: Iterable[Wordings]) -> str:
    """As a cell or a text box holds them. A table's row has single bars of its own."""
    return "\n".join(" || ".join(group) for group in groups)


def evidence_from_lines(text: str) -> list[Wordings]:
    return _phrases(line.split("||") for line in text.splitlines())


def facts_from_lines(text: str) -> list[Wordings]:
    return _phrases(fact.split("|") for fact in re.split(r"[\n;]|,(?!\d{3}(?!\d))", text))
