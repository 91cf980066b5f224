"""Whether a fact has what a question wants back: the kind of value, a way to do it, a yes or a no."""

import re

from apps.answers.understand.question import Question, Shape
from apps.documents.models import Chunk
from apps.evidence.cells import REMARK
from apps.evidence.facts import Fact, Form, Genre
from apps.evidence.tables.cells import is_sentence
from apps.language import asking
from apps.language.asking import Wanted
from apps.language.values.kinds import Day, Kind, Value

# It has the very kind; one that may do; or it only leads to a cell of its row that has it.
FULLY, LOOSELY, THROUGH_ITS_ROW = 1.0, 0.7, 0.5
WANTS_A_DAY = (asking.DAY, asking.DAYS, asking.WEEKDAY)
_WITHOUT_A_FIGURE = (asking.PLACE, asking.PERSON)
_FIGURE_OR_WORD = re.compile(r"[\d,.]+|\D{1,8}")
# 가능, O, 미개설, 급식 없음, 장바구니 지참
_SAYS_YES_OR_NO = re.compile(
    r"가능|불가|없|있|미[운개제실포]|허용|금지|제공|포함|제외|지참|필수|휴[원무관강업교]|폐강|무료|^[oOxX○×✕]$"
)
_SAYS_HOW = re.compile(r"신청|제출|접수|연락|방문|작성|발급|납부|예약|→")
_LONG_CELL = 22


def gives(question: Question, fact: Fact[Chunk]) -> float:
    """From 0 to 1."""
    if question.wanted:
        return _value(question.wanted, fact)
    if fact.form is not Form.CELL:
        return FULLY
    is_prose = is_sentence(fact.value) or len(fact.value) > _LONG_CELL
    if question.shape is Shape.STEPS:
        return (
            FULLY
            if fact.genre is None
            and not fact.is_key
            and (is_prose or _SAYS_HOW.search(fact.name + fact.value))
            else 0.0
        )
    if question.shape is Shape.YES_OR_NO:
        says = (
            _SAYS_YES_OR_NO.search(fact.value)
            or (is_prose and fact.genre is None)
            or (REMARK.search(fact.name) and not fact.is_key)
        )
        return FULLY if says else LOOSELY if question.asks_if_there_is else 0.0
    if fact.value in fact.keys:
        return 0.0
    return FULLY


def _value(wanted: Wanted, fact: Fact[Chunk]) -> float:
    is_labelled = fact.form is not Form.REPLY and bool(wanted.labelled_by.search(fact.name))
    text = "\n".join([fact.value, *(span.of(fact.body) for span in fact.items)])
    if wanted in WANTS_A_DAY and (day := _day(wanted, fact, text, is_labelled)):
        return day
    if wanted.is_given(text):
        kinds = {value.kind for value in wanted.values_in(text)}
        if (
            wanted in WANTS_A_DAY
            and all(_is_a_month(value) for value in wanted.values_in(text))
            and not wanted.said_by.search(text)
        ):
            return THROUGH_ITS_ROW
        if wanted is asking.CLOCK and fact.is_key and fact.genre is Genre.TIMETABLE:
            return THROUGH_ITS_ROW
        if wanted is asking.DAY:
            return LOOSELY + 0.1 if kinds - {Kind.TIME} else LOOSELY
        is_loose = wanted in _WITHOUT_A_FIGURE or (
            wanted is asking.MONEY and Kind.MONEY not in kinds
        )
        return LOOSELY if is_loose and not is_labelled else FULLY
    if is_labelled and (wanted in _WITHOUT_A_FIGURE or not wanted.kinds):
        return FULLY
    if (
        is_labelled
        and _FIGURE_OR_WORD.fullmatch(text)
        and (text[0].isdigit() or _SAYS_YES_OR_NO.search(text))
    ):
        return FULLY
    if fact.form is not Form.CELL or wanted is asking.MONEY:
        return 0.0
    if wanted in _WITHOUT_A_FIGURE:
        in_row = any(wanted.labelled_by.search(other.name) for other in fact.beside)
    else:
        in_row = any(
            map(wanted.is_given, (*fact.keys, *(other.value for other in fact.beside)))
        ) or (wanted is asking.CLOCK and wanted.is_given(fact.name))
    return THROUGH_ITS_ROW if in_row and wanted not in WANTS_A_DAY else 0.0


def _is_a_month(value: Value) -> bool:
    return isinstance(value.amount, Day) and value.amount.day is None


def _day(wanted: Wanted, fact: Fact[Chunk], text: str, is_labelled: bool) -> float:
    if any(not days.is_month for days in fact.days):
        # A menu has a date for every word in it.
        return THROUGH_ITS_ROW + 0.1 if fact.genre is Genre.MENU else FULLY
    if wanted is asking.WEEKDAY and fact.weekdays:
        return FULLY if is_labelled or wanted.is_given(text) else LOOSELY + 0.1
    return LOOSELY if wanted is asking.DAY and fact.weekdays else 0.0
