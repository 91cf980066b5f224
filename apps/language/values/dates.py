"""Dates and times of day."""

import re
from collections.abc import Iterator

from apps.language.values.kinds import Day, Kind, Value

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_MONTH = (
    rf"\b(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember|\.)?(?![a-z])"
)
_YEAR = r"(?P<year>(?:1[0-9]|2[01])\d\d)"
_DAY = r"(?P<day>[0-3]?\d)"
_NUMBERED_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
# (월), (월요일), 월요일
WEEKDAY_BESIDE = (
    r"\s?(?:\(\s?(?P<weekday>[월화수목금토일])(?:요일)?\s?[),]|(?P<spelled>[월화수목금토일])요일)"
)
_BEFORE_WEEKDAY = r"(?=\s?\(\s?[월화수목금토일](?:요일)?\s?[),])"
_DATES = [
    re.compile(rf"(?<![\d.,]){pattern}")
    for pattern in (
        # 2026. 3. 2., 2026-03-02
        rf"{_YEAR}\s?[./-]\s?(?P<month>[01]?\d)\s?[./-]\s?{_DAY}(?!\d)\.?",
        # '27. 1. 11., 27.1.11.(월)
        rf"['’‘](?P<short>\d\d)\.\s?{_NUMBERED_MONTH}\.\s?{_DAY}(?!\d)\.?",
        rf"(?P<short>[23]\d)\.\s?{_NUMBERED_MONTH}\.\s?{_DAY}\.?{_BEFORE_WEEKDAY}",
        # 2026. 11., and the first month of 11~2월
        rf"{_YEAR}\.\s?{_NUMBERED_MONTH}\.(?!\s?\d)",
        rf"(?:{_YEAR}\s?년\s?)?{_NUMBERED_MONTH}(?=\s?[~∼～·]\s?\d\d?월)",
        # 2026년 3월 2일, 3월
        rf"(?:{_YEAR}\s?년도?\s?)?{_NUMBERED_MONTH}\s?월(?!간|\s?(?:이내|이상|이하|미만|동안|의\s범위))(?:\s?{_DAY}(?:\s?일|{_BEFORE_WEEKDAY}))?",
        # 3. 2.(월), 3/2(월)
        rf"(?P<month>[01]?\d)(?:\.\s?|/){_DAY}\.?(?:{_BEFORE_WEEKDAY}|(?=\s?[월화수목금토일]요일))",
        # 3. 2.까지, 1. 11.~1. 19., but not a grade of 3.5. or the allergens of 탕수육(1.6.)
        rf"(?<![(가-힣]){_NUMBERED_MONTH}\.(?:\s(?=\d\d?\.)|(?=\d\d?\.\s?(?:[~∼～]|까지|부터)))(?P<day>3[01]|[12]\d|0?[1-9])\.(?!\d)",
        # 12/16. A small fraction, such as 1/3 or 3/4, is a date only as a limit or in a range.
        rf"(?<!/)(?![1-4]/[2-5](?!\d)(?!\s?(?:[~∼～]|까지|부터)))(?:{_NUMBERED_MONTH})/(?P<day>3[01]|[12]\d|0?[1-9])(?![\d/]|\s?(?:이상|이하|미만|초과|경과|[선분]))",
        rf"{_MONTH}\s{_DAY}(?:st|nd|rd|th)?(?!\d)(?:,?\s{_YEAR})?",
        rf"{_DAY}(?:st|nd|rd|th)?\s(?:of\s)?{_MONTH}(?:,?\s{_YEAR})?",
        rf"{_MONTH},?\s{_YEAR}",
        rf"{_YEAR}\s?(?:학년도|년도?(?!\s?(?:간|동안)))",
        rf"(?:(?<=\b[Ii]n )|(?<=\bsince )|(?<=\byear )){_YEAR}(?![\d,.]\d)",
        # 14(월), 7일(토)
        rf"(?P<day>3[01]|[12]\d|0?[1-9])(?:일|\.)?{_BEFORE_WEEKDAY}",
    )
]
# The end of a range that leaves out what its start has said: 2월 15일부터 19일까지, 7. 26.~30., 5/3~5/4.
_RANGE_END = re.compile(
    rf"(?:\s?\(.\))?\s?(?:부터|에서|[~∼～–-])\s?(?P<end>(?:{_NUMBERED_MONTH}(?:\.\s?|/))?{_DAY}"
    rf"(?:\s?일(?!\s?(?:간|동안|이내|안))|\.(?!\s?\d+[.(])|{_BEFORE_WEEKDAY}|(?![\d:.,/]|\s?[월시분년일])))"
)
_TIME = re.compile(
    r"(?:(?P<half>오전|오후|아침|낮|저녁|밤|새벽)\s?)?(?<![\d:.])(?P<hour>[012]?\d)"
    r"(?:\s?시(?![간수작행험])(?:\s?(?P<minute>[0-5]?\d)\s?분|\s?(?P<thirty>반))?|:(?P<clock>[0-5]\d)(?!\d)|(?=\s?[ap]\.?m\b))"
    r"(?:\s?(?P<english>[ap])\.?m\b)?",
    re.IGNORECASE,
)


def dates(text: str) -> Iterator[Value]:
    for pattern in _DATES:
        for found in pattern.finditer(text):
            parts = found.groupdict()
            if name := parts.get("name"):
                parts["month"] = str(_MONTHS.index(name) + 1)
            if short := parts.get("short"):
                parts["year"] = f"20{short}"
            day = Day(*(int(parts[part]) if parts.get(part) else None for part in Day._fields))
            yield Value(Kind.DATE, day, found[0], *found.span())
            if day.day and (end := _RANGE_END.match(text, found.end())):
                yield Value(Kind.DATE, _last_day(day, end), end["end"], *end.span("end"))


def _last_day(first: Day, end: re.Match[str]) -> Day:
    if end["month"]:
        return Day(None, int(end["month"]), int(end["day"]))
    is_same_month = int(end["day"]) >= (first.day or 0)
    return first._replace(day=int(end["day"])) if is_same_month else Day(day=int(end["day"]))


def times(text: str) -> Iterator[Value]:
    for found in _TIME.finditer(text):
        hour, half = int(found["hour"]), (found["half"] or found["english"] or "").lower()
        if half in ("오후", "저녁", "밤", "p") or (half == "낮" and hour < 7):
            hour = hour % 12 + 12
        minute = 30 if found["thirty"] else int(found["minute"] or found["clock"] or 0)
        yield Value(Kind.TIME, 60 * hour + minute, found[0], *found.span())
