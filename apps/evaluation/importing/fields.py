"""The names that a column or a JSON key may have, and the values that each may hold."""

import json
import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from django.utils.translation import gettext as _

from apps.evaluation.labels import Labelled, Wordings, evidence_from_lines, facts_from_lines
from apps.language.text import normalize
from apps.tenants.refusals import Refusal
from apps.tenants.roster.columns import squeezed, yes_or_no

_ANSWERABLE = {"가능": True, "있음": True, "불가": False, "불가능": False, "없음": False}


class Field(Enum):
    """With its titles, as `squeezed` leaves them. Ragas's own names are among them."""

    LABEL = r"id|label|no|number|번호|순번|연번"
    QUESTION = r"questions?|query|userinput|질문|질문내용|질의|문의|문의내용"
    REFERENCE = (
        r"reference|(reference|expected|model)?answer|groundtruth|정답|답|(모범|기대)?답[안변]"
    )
    EVIDENCE = r"evidence|referencecontexts|근거|근거(구절|문장)"
    OTHER_EVIDENCE = r"otherevidence|다른근거"
    FACTS = r"mustcontain|keyfacts?|keywords?|핵심(사실|어)|키워드"
    ANSWERABLE = r"answerable|답변가능(여부)?|답있음"
    KIND = r"kind|type|category|(질문)?(유형|종류)|분류|구분"


def field_named(title: str) -> Field | None:
    title = squeezed(normalize(title))
    return next((field for field in Field if re.fullmatch(field.value, title)), None)


def labelled(given: Mapping[Field, Any]) -> Labelled:
    evidence = _groups(given.get(Field.EVIDENCE), evidence_from_lines)
    if others := _groups(given.get(Field.OTHER_EVIDENCE), evidence_from_lines):
        if len(evidence) > 1:
            raise Refusal("invalid", _("다른 근거는 근거 구절이 하나일 때만 적을 수 있습니다."))
        evidence = [[wording for group in evidence + others for wording in group]]
    return Labelled(
        _text(given.get(Field.QUESTION)),
        _text(given.get(Field.LABEL)),
        _text(given.get(Field.KIND)),
        _is_answerable(given.get(Field.ANSWERABLE)),
        _text(given.get(Field.REFERENCE)),
        evidence,
        _groups(given.get(Field.FACTS), facts_from_lines),
    )


def _text(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        raise _unreadable(value)
    return "" if value is None else normalize(str(value))


def _is_answerable(value: Any) -> bool:
    word = "" if value is None else str(value).strip()
    said = _ANSWERABLE.get(word, yes_or_no(word)) if word else True
    if said is None:
        raise _unreadable(value)
    return said


def _groups(value: Any, from_lines: Callable[[str], list[Wordings]]) -> list[Wordings]:
    """Text, or a list of which each entry is a phrase or a list of its wordings."""
    if isinstance(value, str) and re.match(r'\s*\[\s*["\[]', value):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise _unreadable(value) from None
    if not isinstance(value, list):
        return from_lines(_text(value))
    return [
        [_text(one) for one in (entry if isinstance(entry, list) else [entry])] for entry in value
    ]


def _unreadable(value: Any) -> Refusal:
    message = _("‘%(value)s’ 값을 읽을 수 없습니다.")
    return Refusal("invalid", message % {"value": normalize(str(value))[:40]})
