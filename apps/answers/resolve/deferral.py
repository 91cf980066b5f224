"""Rules that name a subject only to leave its detail to somewhere else."""

import re

from apps.documents.models import Chunk
from apps.evidence.facts import Fact
from apps.language.asking import asks_who, wanted_value
from apps.search.references import ATTACHMENT, attachment_named, attachment_of

_ELSEWHERE = re.compile(
    r"(?:따로|별도로?)\s?(?:\S{1,40}\s){0,2}(?:정한다|정하|공고한다|공지|안내)|소정의?\s?(?:기간|기일|기한|금액|절차|학점)"
    r"|(?:령|규칙|조례|학칙|세칙|내규|규정|정관|지침)(?:으로|로|에서?)\s?정한다|(?:사항|기준|방법|절차)[은는].{0,30}정한다|추후\s?(?:공지|안내|공고)"
)
# Words that stand where a value should: the sentence reads like an answer, and is none.
_PLACEHOLDER = re.compile(
    r"소정의?\s?(?:기간|기일|기한)|(?:정하는|정한|정해진|지정된)\s?(?:기간|기일|기한|금액)"
)


# "… 총장의 승인을 얻어야 하며, 세부사항은 따로 정한다" states a rule before it defers the rest.
_THE_REST = re.compile(
    r"(?<=[며되고]),\s*(?:이에 관한|이와 관련한|그 밖[의에]|그|세부|자세한)\s?[^,]*$"
)


def _defers(sentence: str) -> bool:
    return bool(_ELSEWHERE.search(sentence) or _PLACEHOLDER.search(sentence))


def _says_only_attachment(sentence: str) -> bool:
    """별표 2와 같다 states nothing itself, unlike a rule about "the form in 별표 2"."""
    return bool(
        re.search(rf"{ATTACHMENT.pattern}.{{0,20}}(?:같|따른다|의한다|정한다|참조)", sentence)
    )


def only_defers(fact: Fact[Chunk], question: str) -> bool:
    wanted = wanted_value(question)
    if wanted and wanted.is_given(fact.reading()):
        return False
    if attachment_named(fact.text):
        needs_it = bool(wanted) or _says_only_attachment(fact.text)
        return needs_it and not attachment_of(fact.chunk, fact.text)
    # "소정 기간에 신청하여야 한다" leaves out a date, which matters only to one who asks for it.
    text = fact.text if wanted else _PLACEHOLDER.sub("", _THE_REST.sub("", fact.text))
    # To "who decides this?", "the president decides it" is the answer.
    return _defers(text) and not fact.items and not asks_who(question)
