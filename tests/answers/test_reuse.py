import pytest

from apps.jobs.models import Job
from apps.tenants.roles import Audience

RULE = "제40조(휴학) 휴학은 학기 시작 30일 전까지 신청하여야 한다."
LEAVE = "휴학은 언제까지 신청하나요?"


@pytest.fixture
def asked(school):
    school.rules = school.upload(RULE, collection=school.collection(Audience.STUDENTS).id)
    return school.ask(LEAVE, school.student_api)


def searches(school):
    with school.scope():
        return Job.objects.filter(kind="answers.answer").count()


def test_a_repeat_is_answered_within_its_request_and_stored_as_its_own(school, asked):
    reply = school.student_api.post("/answers", json={"question": LEAVE})
    again = reply.json()
    assert (reply.status_code, searches(school)) == (200, 1) and again["id"] != asked["id"]
    assert all(again[name] == asked[name] for name in ("text", "citations", "claims", "scores"))


@pytest.mark.parametrize("change", ["feedback", "access", "deletion"])
def test_a_change_ends_the_reuse(school, asked, change):
    if change == "feedback":
        corrected = {"text": "휴학은 학기 시작 20일 전까지 신청하여야 한다."}
        school.api.put(f"/chunks/{asked['citations'][0]['chunk_id']}/feedback", json=corrected)
    elif change == "access":
        closed = {"name": "규정", "audience": "staff"}
        school.api.put(f"/collections/{school.rules['collection']}", json=closed)
    else:
        school.api.delete(f"/documents/{school.rules['id']}")
    assert "30일" not in school.ask(LEAVE, school.student_api)["text"]


def test_a_staff_answer_is_not_reused_for_a_student(school):
    school.upload(RULE)
    student = school.student_api
    assert "30일" in school.ask(LEAVE)["text"]
    assert school.ask(LEAVE, student)["status"] == "not_found"


def test_a_repeat_of_a_held_answer_is_held(school, asked):
    school.change(review_policy="hold_all")
    first, second = (school.ask(LEAVE, school.student_api) for _ in range(2))
    assert (first["status"], second["status"], searches(school)) == ("held", "held", 2)
    assert "30일" not in str(second)
