"""Whether a date of birth, however it is written, is that of someone under 14."""

import contextlib
import re
from collections.abc import Iterator
from datetime import date, timedelta

# Under this age, Korea's Personal Information Protection Act asks for a guardian's consent.
AGE_OF_CONSENT = 14
_OLDEST = 110
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def is_under_age(written: str, today: date) -> bool | None:
    """None if it is no date, or if its readings (03/04/2012) fall on both sides of the age."""
    verdicts = {
        (born.year + AGE_OF_CONSENT, born.month, born.day) > (today.year, today.month, today.day)
        for born in _readings(written.lower(), today)
        if today.year - _OLDEST < born.year and born <= today
    }
    return verdicts.pop() if len(verdicts) == 1 else None


def _readings(written: str, today: date) -> Iterator[date]:
    written = re.sub(r"[t ]\s*(오전|오후)?\s*\d{1,2}:\d\d.*$|(?<=\d{5})\.0+$", "", written[:60])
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
            full += 2000 if full + 2000 <= today.year else 1900
        with contextlib.suppress(ValueError, OverflowError):
            yield date(full, int(month), int(day))
