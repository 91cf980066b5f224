"""The demo's everyday documents, dated around the day that it is created."""

import datetime
from collections.abc import Iterable, Sequence

from apps.evidence.labels import day_text
from apps.language.values.days import Days

# So that 어제, and 다음 주 for weeks to come, have their meals.
_DAYS_BEFORE, _DAYS_AFTER = 3, 28
# Their lengths share no factor, so that no two days of the menu are alike.
_BREAKFASTS = ("토스트, 삶은 달걀, 우유", "누룽지, 장조림, 깍두기", "시리얼, 바나나, 요구르트")
_SOUPS = ("미역국", "된장국", "어묵국", "콩나물국", "북엇국")
_LUNCHES = (
    "제육볶음",
    "닭갈비",
    "고등어구이",
    "불고기",
    "돈가스",
    "두부조림",
    "오징어볶음",
    "잡채",
)
_DINNERS = ("카레라이스", "비빔밥", "김치볶음밥", "잔치국수", "짜장밥", "오므라이스", "칼국수")


def notices(today: datetime.date) -> dict[str, str]:
    """Each file's name, with its Markdown."""
    return {
        "생활관-식단표.md": _menu(today),
        "체육관-강습-시간표.md": _timetable(today),
        "체육관-이용료.md": _fees(today),
        "수영장-이용료-변경-안내.md": _change(today),
    }


def _menu(today: datetime.date) -> str:
    days = [today + datetime.timedelta(step) for step in range(-_DAYS_BEFORE, _DAYS_AFTER + 1)]
    rows = [
        (
            day_text(Days(day, day)),
            _in_turn(_BREAKFASTS, day),
            f"쌀밥, {_in_turn(_SOUPS, day)}, {_in_turn(_LUNCHES, day)}, 배추김치",
            f"{_in_turn(_DINNERS, day)}, 단무지",
        )
        for day in days
    ]
    return _notice("생활관 식단표", days[0], _table(("날짜", "조식", "중식", "석식"), rows))


def _timetable(today: datetime.date) -> str:
    table = _table(
        ("시간", "월", "화", "수", "목", "금"),
        [
            ("07:00~07:50", "수영", "요가", "수영", "요가", "자유 수영"),
            ("12:00~12:50", "탁구", "필라테스", "배드민턴", "필라테스", "탁구"),
            ("19:00~19:50", "배드민턴", "농구", "스쿼시", "배구", "풋살"),
        ],
    )
    return _notice("체육관 강습 시간표", today - datetime.timedelta(weeks=3), table)


def _fees(today: datetime.date) -> str:
    table = _table(
        ("시설", "1개월", "3개월"),
        [
            ("수영장", "45,000원", "120,000원"),
            ("헬스장", "30,000원", "80,000원"),
            ("스쿼시장", "40,000원", "105,000원"),
        ],
    )
    return _notice("체육관 이용료", today - datetime.timedelta(weeks=3), table)


def _change(today: datetime.date) -> str:
    since = today - datetime.timedelta(days=2)
    return _notice(
        "수영장 이용료 변경 안내",
        today - datetime.timedelta(weeks=1),
        f"{day_text(Days(since, since))}부터 수영장 1개월 이용료가 45,000원에서 48,000원으로 변경됩니다.",
    )


def _in_turn(dishes: Sequence[str], day: datetime.date) -> str:
    return dishes[day.toordinal() % len(dishes)]


def _table(names: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))


def _notice(title: str, issued: datetime.date, body: str) -> str:
    return f"# {title}\n\n{body}\n\n{issued.year}년 {issued.month}월 {issued.day}일\n\n예시대학교\n"
