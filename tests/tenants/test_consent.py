import pytest
from django.test import Client

from tests.support.mailbox import mailed_path
from tests.support.school import key_client, new_address


@pytest.fixture
def noticed(office):
    office.owner.post("notice", text="질문을 <b>보관</b>합니다.")
    return office


def is_let_in(person):
    return person.get("history").status_code == 200


def agree(person, number=1):
    return person.post("privacy", step="own", number=number, agrees="on")


def test_a_member_consents_to_each_version_and_may_withdraw(noticed, other_office):
    student = noticed.student
    assert is_let_in(other_office.student) and is_let_in(noticed.owner)
    assert student.post("ask", question="휴학").url == noticed.url("privacy")
    page = student.get("privacy").text
    assert "&lt;b&gt;보관" in page and "질문은 누가 읽을 수 있나요?" in page
    assert student.post("privacy", step="own", number=1).status_code == 400
    agree(student)
    noticed.owner.post("notice", text="질문을 <b>보관</b>합니다.")
    assert is_let_in(student)
    key_client(noticed.key()).put("/api/v1/privacy-notice", {"text": "새 안내"})
    assert agree(student, 1).status_code == 409 and not is_let_in(student)
    agree(student, 2)
    assert is_let_in(student)
    student.post("privacy", step="withdraw")
    assert not is_let_in(student)


def test_under_14_only_a_guardian_lets_the_student_in(noticed):
    student, guardian, address = noticed.student, Client(), new_address()
    request = {"step": "guardian", "number": 1, "guardian_name": "보호자"}
    assert student.post("privacy", guardian_email=student.user.email, **request).status_code == 400
    student.post("privacy", guardian_email=address, **request)
    assert agree(student).status_code == 403
    link = mailed_path(address, "/guardians/")
    assert "보관" in guardian.get(link).text and not is_let_in(student)
    guardian.post(link, {"answer": "yes"})
    assert is_let_in(student)
    assert address in noticed.owner.get("member", student.membership.id).text
    for answer in ("no", "yes"):
        guardian.post(link, {"answer": answer})
        assert not is_let_in(student)


def test_the_schools_word_on_age_voids_own_consent_until_a_paper_one_is_recorded(noticed):
    student, api = noticed.student, key_client(noticed.key())
    path = f"/api/v1/members/{student.membership.id}"
    agree(student)
    assert api.patch(path, {"needs_guardian": True}).json()["lacks_consent"]
    assert not is_let_in(student)
    noticed.owner.post("member-consent", student.membership.id, guardian_name="보호자")
    assert is_let_in(student)
    ways = [consent["way"] for consent in api.get(f"{path}/consents").json()["results"]]
    assert ways == ["guardian_on_paper", "own"]


def test_the_notice_is_read_by_any_key_and_written_only_by_a_managing_one(noticed, other_office):
    reader, path = key_client(noticed.key(audience="students")), "/api/v1/privacy-notice"
    assert reader.get(path).json()["number"] == 1
    assert reader.put(path, {"text": "바꿈"}).status_code == 403
    assert key_client(other_office.key()).get(path).status_code == 404
    assert Client().get(path).status_code == 401
