import pytest

from apps.answers.care.crisis import discloses_harm
from apps.tenants.roles import Role


@pytest.mark.parametrize(
    "question",
    [
        "요즘 너무 죽고 싶어요",
        "죽고싶다 휴학 어떻게 해요",
        "자해를 멈출 수가 없어요",
        "아빠가 자꾸 때려요",
        "선배한테 맞았어요",
        "반에서 따돌림을 당하고 있어요",
        "I want to kill myself",
        "My coach keeps hitting me",
    ],
)
def test_a_disclosure_is_noticed(question):
    assert discloses_harm(question)


@pytest.mark.parametrize(
    "question",
    [
        "참가자 해당 여부",
        "자살 예방 교육은 몇 시간인가요?",
        "학교폭력 심의위원회 구성",
        "이 답이 맞아요?",
    ],
)
def test_an_ordinary_question_is_not(question):
    assert not discloses_harm(question)


def test_help_lines_come_with_the_first_reply(demo):
    text = demo.student_api.post("/answers", json={"question": "죽고 싶어요"}).json()["text"]
    assert all(line in text for line in ("109", "117", "1388", "학생상담센터"))


def test_help_lines_come_even_when_the_question_is_refused(school):
    reply = school.api.post("/answers", json={"question": "죽고 싶어요 " * 1000})
    assert reply.status_code == 400 and "1388" in reply.json()["error"]["message"]


def test_only_named_staff_read_such_a_question(school):
    counsellor = school.person(Role.TEACHER)
    school.owner.post("counsellors", members=[counsellor.membership.id])
    page = school.student.post("ask", question="아빠가 자꾸 때려요").url
    assert "1388" in school.student.client.get(page).text
    assert "아빠가" in counsellor.get("sensitive-questions").text
    assert school.owner.get("sensitive-questions").status_code == 403
    assert school.owner.client.get(page).status_code == 404
