import pytest

from apps.answers.models import Answer
from apps.tenants.roles import Role
from tests.support.school import watch


def test_stages_are_streamed_and_the_question_joins_the_history(demo):
    student = demo.person(Role.STUDENT)
    page = student.post("ask", question="복학 신청 <b>기간</b>은 언제인가요?").url
    kinds = []
    with student.socket() as socket:
        for event in watch(socket, page.rpartition("/")[2]):
            kinds.append(event["kind"])
            if event["kind"] == "finished":
                break
    assert kinds[0] == "stage"
    assert "14일 전까지" in student.client.get(page).text
    assert "&lt;b&gt;기간" in student.get("history").text
    assert demo.student.client.get(page).status_code == 404


def test_without_a_wait_the_reply_is_202(demo):
    assert demo.api.post("/answers", json={"question": "학사경고 기준"}).status_code == 202


@pytest.mark.parametrize(
    "body",
    [
        b'{"question": ""}',
        b'{"question": " \\n "}',
        b'{"question": "%s"}' % (b"a" * 100_000),
        b'{"question": "a\\u0000b"}',
        b'{"question": "\\ud800"}',
        b'{"question": ["a"]}',
        b'{"question": ',
        b"[]",
        b"[" * 100_000,
        b"\xff\xfe",
    ],
    ids=lambda body: repr(body[:24]),
)
def test_a_bad_question_gets_a_clear_error_and_is_not_stored(school, body):
    reply = school.api.post("/answers", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 400
    assert reply.json()["error"]["code"] and reply.json()["error"]["message"]
    with school.scope():
        assert not Answer.objects.exists()


def test_the_page_keeps_a_refused_question(school):
    reply = school.student.post("ask", question="휴학" * 1500)
    assert reply.status_code == 400 and "너무 깁니다" in reply.text and "휴학" * 1500 in reply.text
