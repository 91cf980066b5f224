"""A date in a cell, as people and other programs spell it."""

import contextlib
import re
from collections.abc import Iterator
from datetime import date, timedelta

_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def date_readings(written: str, latest_year: int) -> Iterator[date]:
    """Every date that it can mean. A year of two digits is taken to be no later than `latest_year`."""
    written = re.sub(
        r"[t ]\s{0,9}(오전|오후)?\s{0,9}\d{1,2}:\d\d(?s:.*)|(?<=\d{5})\.0+$",
        "",
        written[:60].lower(),
    )
    # The front of a resident registration number, with the rest masked.
    written = re.sub(r"^(\d{6})-[\d*]+$", r"\1", written)
    numbers = re.findall(r"[0-9]+", written)
    named = next((str(at) for at, name in enumerate(_MONTHS, 1) if name in written), None)
    orders: list[tuple[str, str, str]] = []
    match numbers:
        case [day, year] if named:
            orders = [(day, named, year) if len(day) == 4 else (year, named, day)]
        case [digits] if len(digits) in (6, 8):
            orders = [(digits[:-4], digits[-4:-2], digits[-2:])]
        case [digits] if len(digits) == 5:
            # A date cell shown as its serial number, or YYMMDD that lost its leading zero.
            yield _SPREADSHEET_EPOCH + timedelta(days=int(digits))
            orders = [(f"0{digits[0]}", digits[1:3], digits[3:])]
        case [first, second, third]:
            orders = [(first, second, third)]
            if len(third) == 4 or (len(first) < 4 and "/" in written):
                orders += [(third, first, second), (third, second, first)]
    for year, month, day in orders:
        full = int(year)
        if len(year) == 2:
            full += 2000 if full + 2000 <= latest_year else 1900
        with contextlib.suppress(ValueError, OverflowError):
            yield date(full, int(month), int(day))
