"""Whether a date of birth, an age or a school year, however it is written, means under 14."""

import re
from datetime import date

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from apps.files.sheets.dates import date_readings

# Under this age, Korea's Personal Information Protection Act asks for a guardian's consent.
AGE_OF_CONSENT = 14
_OLDEST = 110
# Counted the Korean way, an age is up to two years more than the law's.
_COUNTING_ADDS = 2
# 10, 10세, 만 13살, 13세 4개월, 10.0
_AGE = re.compile(r"(?P<full>만)?(?P<years>\d{1,3})(\.\d+|(세|살)(\d{1,2}개월)?)?")
# 초4, 초등부, 중2-3, 고등학교1학년, 한빛초등학교, 한빛중3학년2반; not 초급, 중국어 or 고은.
_SCHOOL_YEAR = re.compile(
    r"(?:[가-힣]{0,10}?(?P<spelled>초등|중학|중등|고등|대학)(?:학교|학생|교|생|부|반)?"
    r"|[가-힣]{0,10}?(?P<short>[초중고대])(?=[1-6])|(?P<alone>[초중고]))"
    r"(?:(?P<year>[1-6])(?:학년)?(?:-?\d{1,2}반?|[가-힣a-z]{0,3}반)?)?"
)
# The first year of middle school is begun at 12 or 13, and the third at 14 or 15.
_MIDDLE_SCHOOL_YEARS = {"1": True, "3": False}


class UnknownAge(TextChoices):
    """What to take a student for, whose row does not settle it."""

    ASK = "ask", _("초대하지 않고 알려 줍니다")
    UNDER = "under_14", _("만 14세 미만으로 봅니다")
    OVER = "14_or_over", _("만 14세 이상으로 봅니다")


def age_is_under(written: str, is_full: bool) -> bool | None:
    """`is_full` if the column says 만. Without it, 14 and 15 could be on either side."""
    if not (age := _AGE.fullmatch(written.replace(" ", ""))):
        return None
    years = int(age["years"])
    if 0 < years < AGE_OF_CONSENT:
        return True
    slack = 0 if is_full or age["full"] else _COUNTING_ADDS
    return False if AGE_OF_CONSENT + slack <= years < _OLDEST else None


def names_school_year(written: str) -> bool:
    return bool(_SCHOOL_YEAR.fullmatch(written.lower().replace(" ", "")))


def school_year_is_under(written: str) -> bool | None:
    """None for 중2, and for a year with no school, as 4학년 is also a university's."""
    if not (found := _SCHOOL_YEAR.fullmatch(written.lower().replace(" ", ""))):
        return None
    school = (found["spelled"] or found["short"] or found["alone"])[0]
    return _MIDDLE_SCHOOL_YEARS.get(found["year"]) if school == "중" else school == "초"


def is_under_age(written: str, today: date) -> bool | None:
    """None if it is no date, or if its readings (03/04/2012) fall on both sides of the age."""
    verdicts = {
        (born.year + AGE_OF_CONSENT, born.month, born.day) > (today.year, today.month, today.day)
        for born in date_readings(written, today.year)
        if today.year - _OLDEST < born.year and born <= today
    }
    return verdicts.pop() if len(verdicts) == 1 else None
