import pytest

from apps.language.bands import is_another_band

MIDDLE = "2. 학생 수가 200명 이상 1천명 미만인 학교: 9명 이상 12명 이하"


@pytest.mark.parametrize(
    ("question", "statement", "is_another"),
    [
        ("150명이면?", MIDDLE, True),
        ("200명이면?", MIDDLE, False),
        ("1,000명이면?", MIDDLE, True),
        ("200명 미만이면?", "1. 200명 미만인 학교: 5명", False),
        ("3년 된 학교는?", MIDDLE, False),
        ("5학점 들으면?", "가. 1학점부터 3학점까지는 6분의 1", True),
        ("2학점 들으면?", "가. 1학점부터 3학점까지는 6분의 1", False),
        ("80점이면?", "점수: 90점 이상 | 등급: A", True),
        ("21학점 들어도 돼요?", "한 학기에 18학점까지 신청할 수 있다.", False),
    ],
)
def test_a_band_is_anothers_only_if_its_condition_leaves_the_figure_out(
    question, statement, is_another
):
    assert is_another_band(question, statement) == is_another
