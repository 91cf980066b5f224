"""The demo's everyday documents are dated around the day that it is created."""

import datetime

import pytest
from django.utils import timezone

from apps.operations.demo_notices import notices

MENU = "생활관-식단표.md"


def assert_tomorrows_meals(school, today):
    tomorrow = today + datetime.timedelta(1)
    day = f"{tomorrow.month}월 {tomorrow.day}일({'월화수목금토일'[tomorrow.weekday()]})"
    [row] = [line for line in notices(today)[MENU].split("\n") if line.startswith(f"| {day}")]
    text = school.ask("내일 급식 뭐야", asked_on=str(today))["text"]
    assert day in text.split("\n")[0] and row.split(" | ")[2] in text


def test_tomorrows_meals_are_known_on_every_day_of_the_week(demo):
    for step in range(7):
        assert_tomorrows_meals(demo, timezone.localdate() + datetime.timedelta(step))


@pytest.mark.parametrize("today", ["2026-12-31", "2027-01-02", "2028-02-28"])
def test_a_demo_made_as_a_year_or_a_school_year_turns(school, today):
    day = datetime.date.fromisoformat(today)
    school.upload(notices(day)[MENU], MENU)
    assert_tomorrows_meals(school, day)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("헬스장 3개월 얼마예요?", "80,000원"),
        ("체육관 수요일 19시 강습은 뭐예요?", "스쿼시"),
        ("수영장 1개월 이용료 얼마예요?", "48,000원"),
    ],
)
def test_its_fee_table_timetable_and_change_notice_answer(demo, question, value):
    assert value in demo.ask(question, demo.student_api)["text"].split("\n")[0]
