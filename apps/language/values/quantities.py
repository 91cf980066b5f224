"""Find every value in a text: contacts, dates, ratios, and numbers with their units."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from apps.language.values.contacts import contacts
from apps.language.values.dates import dates, times
from apps.language.values.directions import directed
from apps.language.values.kinds import Kind, Value
from apps.language.values.numerals import DIGITS, ENGLISH, FIGURES, NATIVE, SINO, number

# Each unit's spellings, its kind, and how many of which base unit it makes. A month is not
# 30 days, nor a semester half a year: a deadline that swaps them is a different deadline.
_UNITS: list[tuple[str, Kind, str, Fraction | int]] = [
    (r"학기|semesters?|terms?", Kind.PERIOD, "semester", 1),
    (r"학년도", Kind.PERIOD, "month", 12),
    (r"개?월|달(?!러)|months?", Kind.PERIOD, "month", 1),
    (r"개?년|해(?![당외결석])|years?(?![ -]old)", Kind.PERIOD, "month", 12),
    (r"주일?|weeks?", Kind.PERIOD, "day", 7),
    (r"일|(?:business |working |calendar )?days?", Kind.PERIOD, "day", 1),
    (r"시간|hours?|hrs?", Kind.PERIOD, "day", Fraction(1, 24)),
    (r"분(?![기야])|minutes?|mins?", Kind.PERIOD, "day", Fraction(1, 1440)),
    (r"[%％]\s?(?:p|포인트)|퍼센트\s?포인트|percentage points?", Kind.RATIO, "point", 1),
    (r"[%％]|퍼센트|프로|per\s?cent", Kind.RATIO, "", Fraction(1, 100)),
    (r"원|won|KRW", Kind.MONEY, "won", 1),
    (r"달러|dollars?|USD", Kind.MONEY, "dollar", 1),
    (r"명|인|사람|people|persons?|members?|students?", Kind.COUNT, "person", 1),
    (r"회|번(?!째)|차례|times", Kind.COUNT, "occasion", 1),
    (r"세(?![기대트])|살|years?[ -]old", Kind.COUNT, "age", 1),
    (r"학점|credits?", Kind.COUNT, "credit", 1),
    (r"(?:개\s?)?과목|courses?|subjects?", Kind.COUNT, "course", 1),
    (r"제곱미터|㎡|m²|square met(?:er|re)s?", Kind.COUNT, "m2", 1),
    (r"킬로미터|㎞|km", Kind.COUNT, "m", 1000),
    (r"미터|met(?:er|re)s?|m", Kind.COUNT, "m", 1),
    (r"점|points?", Kind.COUNT, "point", 1),
    (r"개|곳|가지|군데", Kind.COUNT, "piece", 1),
    *(
        (unit, Kind.COUNT, unit, 1)
        for unit in (
            "학년",
            "학급",
            "등급",
            "층",
            "배",
            "권",
            "건",
            "급",
            "위",
            "분기",
            "쪽",
            "장",
            "석",
            "매",
            "학과",
        )
    ),
]
_UNIT = "|".join(f"(?P<u{at}>{unit[0]})" for at, unit in enumerate(_UNITS))
# A numeral in words is one only before a counter that ends the word or takes a particle.
_WORD_ENDS = r"(?![가-힣])|[이가을를은는의에도만씩간당과와으로까마입인뿐째짜보동반]"
_MEASURE = re.compile(
    rf"(?P<sign>[$₩]\s?)?(?:(?<![\d.])(?<![a-z])(?P<figures>{FIGURES})"
    rf"|(?<![가-힣a-z])(?:(?P<native>{NATIVE})(?=\s?(?:학기|학년|달|해|주|시간|명|사람|분|번|차례|살|과목|개|곳|가지|배|권|건)(?:{_WORD_ENDS}))"
    rf"|(?P<sino>{SINO}|[일삼사오육칠팔](?=\s(?:년|개월|주일|학점)))(?=\s?(?:원|년|개월|주일?|일|명|학점|퍼센트)(?:{_WORD_ENDS}))"
    rf"|(?P<english>(?a:{ENGLISH}))))(?:[여 -]{{0,2}}(?:{_UNIT})(?![a-z])(?P<half>\s?반(?:{_WORD_ENDS.replace('|', '|(?=')})))?)?",
    re.IGNORECASE,
)
_FRACTION = re.compile(
    rf"(?<![\d.])(?P<under>{FIGURES}|[이삼사오십백천])\s?분의\s?(?P<over>{DIGITS}|[일이삼사](?![가-힣]{{2}}))"
    r"|(?<![\d./])(?P<top>\d{1,2})/(?P<bottom>\d{1,3})(?![\d/])"
)
_DAYS = {
    "하루": 1,
    "이틀": 2,
    "사흘": 3,
    "나흘": 4,
    "닷새": 5,
    "엿새": 6,
    "일주일": 7,
    "열흘": 10,
    "보름": 15,
}
# How many times a year. A semester is as good as a half-year here.
_CYCLES = {
    1: "매년 해마다 매해 매학년도 학년도마다 annually yearly",
    2: "반기별 반기마다 매반기 매학기 학기마다 학기별 학기당",
    4: "분기별 분기마다 매분기 quarterly",
    12: "매월 매달 달마다 월별 monthly",
    52: "매주 주마다 weekly",
}
_NAMED: dict[str, tuple[Kind, str, Fraction | int]] = {
    **{word: (Kind.PERIOD, "day", days) for word, days in _DAYS.items()},
    **{word: (Kind.CYCLE, "", times) for times, words in _CYCLES.items() for word in words.split()},
    "반년": (Kind.PERIOD, "month", 6),
    "절반": (Kind.RATIO, "", Fraction(1, 2)),
    "half": (Kind.RATIO, "", Fraction(1, 2)),
    "전액": (Kind.RATIO, "", 1),
    "one third": (Kind.RATIO, "", Fraction(1, 3)),
    "two thirds": (Kind.RATIO, "", Fraction(2, 3)),
    "one quarter": (Kind.RATIO, "", Fraction(1, 4)),
    "twice": (Kind.COUNT, "occasion", 2),
}
_NAME = re.compile(
    rf"(?<![가-힣a-z])(?:{'|'.join(_NAMED).replace(' ', '[ -]')})(?![a-z달])",
    re.IGNORECASE | re.ASCII,
)
# Numbers that only name something.
_LABEL = re.compile(
    r"제?\s?(?<!\d)\d+\s?조(?!\s?[원\d])(?:\s?의\s?\d+)?|제\s?\d+\s?[항호장절편자](?:의\d+)?|(?<!\d)\d+\s?항|(?:별표|별지|서식)\s?\d+"
    r"|\b(?:article|section|paragraph|passages?|step|source)\s\d+(?:-\d+)?(?:\(\d+\))?(?:(?:,|,? and) \d\b)*",
    re.IGNORECASE,
)
_LONGEST_REMEMBERED = 1000
_RANGE = re.compile(r"\s?(?:[~∼～–-]|to|or|and|내지|에서)\s?")


# Search, answering and the verifier each ask about the same sentences.
@lru_cache(maxsize=8192)
def _values(text: str) -> tuple[Value, ...]:
    taken = bytearray(len(text))
    for label in _LABEL.finditer(text):
        taken[label.start() : label.end()] = b"\1" * len(label[0])
    found = []
    for value in chain(
        contacts(text), dates(text), times(text), _ratios(text), _named(text), _measures(text)
    ):
        if not any(taken[value.start : value.end]):
            taken[value.start : value.end] = b"\1" * len(value.text)
            found.append(value)
    ordered = _joined(sorted(found, key=lambda value: value.start), text)
    return tuple(directed(value, text) for value in ordered)


def values(text: str) -> list[Value]:
    """In reading order. Where two readings overlap, the more specific one stands."""
    read = _values if len(text) <= _LONGEST_REMEMBERED else _values.__wrapped__
    return list(read(text))


def _ratios(text: str) -> Iterator[Value]:
    for found in _FRACTION.finditer(text):
        if whole := number(found["under"] or found["bottom"]):
            yield Value(
                Kind.RATIO, number(found["over"] or found["top"]) / whole, found[0], *found.span()
            )


def _named(text: str) -> Iterator[Value]:
    for found in _NAME.finditer(text):
        kind, unit, amount = _NAMED[found[0].lower().replace("-", " ")]
        loose = (
            kind is Kind.CYCLE or found[0] in ("하루", "half") or text.startswith("에", found.end())
        )
        yield Value(kind, Fraction(amount), found[0], *found.span(), unit, is_loose=loose)


def _measures(text: str) -> Iterator[Value]:
    for found in _MEASURE.finditer(text):
        amount = number(found["figures"] or found["native"] or found["sino"] or found["english"])
        named = (unit[1:] for at, unit in enumerate(_UNITS) if found[f"u{at}"])
        kind, unit, scale = next(named, (Kind.NUMBER, "", 1))
        if found["sign"]:
            kind, unit, scale = Kind.MONEY, "dollar" if "$" in found["sign"] else "won", 1
        elif found["native"] and found[0].endswith("분"):
            kind, unit, scale = Kind.COUNT, "person", 1
        spoken = bool(found["native"] or found["english"])
        per = re.match(r"\s?(?:에|당|마다|의)(?!서)", text[found.end() : found.end() + 4])
        vague = kind is Kind.NUMBER or unit == "piece"
        loose = (spoken and vague) or (amount == 1 and (spoken or bool(per)))
        amount += Fraction(1, 2) * bool(found["half"])
        yield Value(kind, amount * scale, found[0], *found.span(), unit, is_loose=loose)


def _joined(found: list[Value], text: str) -> list[Value]:
    """1년 6개월 is one period, and the 2 of 2~3년 is in years."""
    joined: list[Value] = []
    for value in found:
        last = joined[-1] if joined else None
        if last and isinstance(last.amount, Fraction) and isinstance(value.amount, Fraction):
            between = text[last.end : value.start]
            same = value.kind is Kind.PERIOD and last.unit == value.unit
            if same and not between.strip() and last.amount > value.amount and not last.is_loose:
                written = text[last.start : value.end]
                joined[-1] = replace(
                    last, amount=last.amount + value.amount, text=written, end=value.end
                )
                continue
            figure = re.match(DIGITS, value.text)
            if (
                last.kind is Kind.NUMBER
                and _RANGE.fullmatch(between)
                and figure
                and number(figure[0])
            ):
                amount = last.amount * value.amount / number(figure[0])
                joined[-1] = replace(last, kind=value.kind, unit=value.unit, amount=amount)
        joined.append(value)
    return joined
