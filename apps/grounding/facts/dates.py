"""Dates and times of day."""

import re
from collections.abc import Iterator

from apps.grounding.facts.values import Day, Kind, Value

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_MONTH = (
    rf"\b(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember|\.)?(?![a-z])"
)
_YEAR = r"(?P<year>(?:1[0-9]|2[01])\d\d)"
_DAY = r"(?P<day>[0-3]?\d)"
_DATES = [
    re.compile(rf"(?<![\d.,]){pattern}")
    for pattern in (
        rf"{_YEAR}\s?[./-]\s?(?P<month>[01]?\d)\s?[./-]\s?{_DAY}(?!\d)\.?",
        rf"(?:{_YEAR}\s?년도?\s?)?(?P<month>1[0-2]|0?[1-9])\s?월(?!간|\s?(?:이내|이상|이하|미만|동안|의\s범위))(?:\s?{_DAY}\s?일)?",
        rf"(?P<month>[01]?\d)(?:\.\s?|/){_DAY}\.?(?=\s?\([월화수목금토일]\))",
        rf"{_MONTH}\s{_DAY}(?:st|nd|rd|th)?(?!\d)(?:,?\s{_YEAR})?",
        rf"{_DAY}(?:st|nd|rd|th)?\s(?:of\s)?{_MONTH}(?:,?\s{_YEAR})?",
        rf"{_MONTH},?\s{_YEAR}",
        rf"{_YEAR}\s?(?:학년도|년도?(?!\s?(?:간|동안)))",
        rf"(?:(?<=\b[Ii]n )|(?<=\bsince )|(?<=\byear )){_YEAR}(?![\d,.]\d)",
    )
]
# The end of a range that does not repeat its month: 2월 15일부터 19일까지.
_RANGE_END = re.compile(
    rf"(?:\(.\))?\s?(?:부터|에서|[~∼～–-])\s?{_DAY}\s?일(?!\s?(?:간|동안|이내|안))"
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
            day = Day(*(int(parts[part]) if parts.get(part) else None for part in Day._fields))
            yield Value(Kind.DATE, day, found[0], *found.span())
            if day.day and (end := _RANGE_END.match(text, found.end())):
                start, last = end.start("day"), day._replace(day=int(end["day"]))
                yield Value(Kind.DATE, last, text[start : end.end()], start, end.end())


def times(text: str) -> Iterator[Value]:
    for found in _TIME.finditer(text):
        hour, half = int(found["hour"]), (found["half"] or found["english"] or "").lower()
        if half in ("오후", "저녁", "밤", "p") or (half == "낮" and hour < 7):
            hour = hour % 12 + 12
        minute = 30 if found["thirty"] else int(found["minute"] or found["clock"] or 0)
        yield Value(Kind.TIME, 60 * hour + minute, found[0], *found.span())
