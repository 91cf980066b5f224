"""A cell's value under its number format, as a Korean Excel shows it."""

import datetime
import math
import re
from functools import cache, lru_cache

from xlfmt import format_value

_ACCOUNTING = '_-{0}* #,##0{1}_-;-{0}* #,##0{1}_-;_-{0}* "-"_-;_-@_-'
# A file names these by number alone. Dates and money follow the computer's region.
BUILT_IN = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00"))),
    **dict.fromkeys((5, 6), '"₩"#,##0;-"₩"#,##0'),
    **dict.fromkeys((7, 8), '"₩"#,##0.00;-"₩"#,##0.00'),
    **dict(enumerate(("0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??"), 9)),
    **dict(enumerate(("dd-mmm-yy", "dd-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM"), 15)),
    **dict(enumerate(("h:mm", "h:mm:ss", "yyyy-mm-dd h:mm"), 20)),
    **dict.fromkeys((14, 34, 35, 52, 53, 55, 56), "yyyy-mm-dd"),
    **dict.fromkeys((27, 36, 50, 57), 'yyyy"年" mm"月" dd"日"'),
    **dict.fromkeys((28, 29, 51, 54, 58), "mm-dd"),
    **dict(enumerate(("mm-dd-yy", 'yyyy"년" mm"월" dd"일"', 'h"시" mm"분"'), 30)),
    33: 'h"시" mm"분" ss"초"',
    **dict.fromkeys((37, 38), "#,##0;-#,##0"),
    **dict.fromkeys((39, 40), "#,##0.00;-#,##0.00"),
    41: _ACCOUNTING.format("", ""),
    42: _ACCOUNTING.format('"₩"', ""),
    43: _ACCOUNTING.format("", ".00"),
    44: _ACCOUNTING.format('"₩"', ".00"),
    **dict(enumerate(("mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"), 45)),
}
# The computer's own long date and time, whatever follows the tag.
_REGIONAL = {
    r"\[\$-(?:F800|x-sysdate)\]": 'yyyy"년" m"월" d"일" aaaa',
    r"\[\$-(?:F400|x-systime)\]": "[$-412]AM/PM h:mm:ss",
}
_KOREAN = re.compile(r"\[\$-(?:0*412|ko-KR)\]|오전/오후", re.IGNORECASE)
# What is printed as it stands, or not at all: "원", \-, _), *0, [Red].
_LITERAL = r'"[^"]*"|[\\_*].|\[(?![hms]{1,4}\])[^\[\]]*\]'
_PART = re.compile(rf"{_LITERAL}|General|G/표준|AM/PM|오전/오후|a{{3,4}}|d{{3,4}}|\.(?!0)|,", re.I)
_WEEKDAYS = "월화수목금토일"
# Stand-ins for what the library cannot say in Korean.
_WEEKDAY, _HALF_DAY = "\ue000", "\ue001"
_EPOCHS = {False: datetime.date(1899, 12, 30), True: datetime.date(1904, 1, 1)}
_DAYS = range(1, 2_957_000)
_HALF_SECOND = 0.5 / 86_400
# Up to here a spreadsheet keeps every digit.
_LARGEST_EXACT = 10**15
# The library takes 20 µs a value, and a long column repeats most of them.
_REMEMBERED_VALUES = 20_000


class NumberFormat:
    def __init__(self, code: str, from_1904: bool) -> None:
        code = next((own for tag, own in _REGIONAL.items() if re.match(tag, code, re.I)), code)
        bare = re.sub(rf"(?i){_LITERAL}|General|G/표준|E[-+]", "", code).lower()
        self._is_moment = bool(re.search("[ymdhs]|aaa", bare))
        self._is_date = bool(re.search("[yd]", bare))
        self._is_korean = bool(_KOREAN.search(code))
        self._from_1904 = from_1904
        self._code = _PART.sub(self._translated, code) or "General"
        self._shapes_text = format_value("글", self._code).strip() != "글"
        self._remembered = lru_cache(_REMEMBERED_VALUES)(self._by_library)
        self._template = None if self._is_moment else self._whole_number_template()

    def _translated(self, part: re.Match[str]) -> str:
        """The same part of a format, in the terms that the library knows."""
        text = part[0].lower()
        if text.startswith("[$-"):
            return ""
        if text == "g/표준":
            return "General"
        if text in ("aaa", "aaaa") or (text in ("ddd", "dddd") and self._is_korean):
            return f'"{_WEEKDAY}요일"' if text[3:] else f'"{_WEEKDAY}"'
        if text in ("am/pm", "오전/오후") and self._is_korean:
            return f'"{_HALF_DAY}"AM/PM'
        return f"\\{text}" if text in ".," and self._is_moment else part[0]

    def _whole_number_template(self) -> str | None:
        """For the common formats that only put words around a positive whole number."""
        if re.search(r"\[[<>=]", self._code):
            return None
        small, large = (format_value(probe, self._code).strip() for probe in (7, 98_765_432_107))
        before, _, after = small.partition("7")
        before, after = (part.replace("{", "{{").replace("}", "}}") for part in (before, after))
        templates = (f"{before}{{:{grouping}}}{after}" for grouping in ("", ","))
        fitting = (
            t for t in templates if (t.format(7), t.format(98_765_432_107)) == (small, large)
        )
        return next(fitting, None)

    def of_number(self, value: float) -> str:
        if self._template and 0 < value < _LARGEST_EXACT and value.is_integer():
            return self._template.format(int(value))
        return self._remembered(value) if math.isfinite(value) else ""

    def of_text(self, text: str) -> str:
        return str(format_value(text, self._code)).strip() if self._shapes_text else text

    def date_of(self, value: float) -> datetime.date | None:
        return self._day(value) if self._is_date else None

    def _day(self, value: float) -> datetime.date | None:
        if not _DAYS.start <= value < _DAYS.stop:
            return None
        return _EPOCHS[self._from_1904] + datetime.timedelta(int(value + _HALF_SECOND))

    def _by_library(self, value: float) -> str:
        if self._is_moment and not 0 <= value < _DAYS.stop:
            return f"{value:.15g}"
        shown = format_value(value, self._code, self._from_1904)
        text = shown.strip()
        if _WEEKDAY in text:
            day = self._day(value)
            text = text.replace(_WEEKDAY, _WEEKDAYS[day.weekday()] if day else "")
        # Red alone says that it is below zero.
        is_unsigned = value < 0 and shown.color and not re.search("[-(△▲▼▽]", text)
        text = text.replace(f"{_HALF_DAY}AM", "오전").replace(f"{_HALF_DAY}PM", "오후")
        return f"-{text}" if is_unsigned else text


@cache
def number_format(code: str, from_1904: bool) -> NumberFormat:
    return NumberFormat(code, from_1904)
