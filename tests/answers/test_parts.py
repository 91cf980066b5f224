import pytest

from apps.answers.understand.parts import parts_of


@pytest.mark.parametrize(
    "question",
    [
        "휴학하고, 복학하려면 어떻게 하나요?",
        "신입생이고 휴학은 언제 하나요?",
        "학과와 전공은 무엇인가요?",
    ],
)
def test_a_question_that_asks_one_thing_stays_whole(question):
    assert parts_of(question) == []


def test_a_clause_that_asks_nothing_stays_with_the_next():
    assert parts_of("휴학하고 복학은 언제이고, 전과는 언제인가요?") == [
        "휴학하고 복학은 언제",
        "전과는 언제인가요?",
    ]


@pytest.mark.parametrize(
    ("question", "facts"),
    [
        ("휴학 신청 기한과 복학 신청 기한은 각각 언제인가요?", ["30일 전까지", "14일 전까지"]),
        ("봉사 장학금은 얼마이고, 장학금은 언제까지 신청하나요?", ["60만 원", "45일 전까지"]),
        ("등록금 분할 납부는 몇 번까지 되고 언제까지 신청하나요?", ["4회", "2월 5일"]),
        ("교직원 자녀 장학금은 얼마이고, 어떤 서류를 내야 하나요?", ["50%", "재직증명서"]),
    ],
)
def test_each_part_gets_its_own_quote(demo, question, facts):
    text = demo.ask(question)["text"]
    assert [fact for fact in facts if fact in text] == facts
