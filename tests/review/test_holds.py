import json

import pytest

from apps.documents.models import Chunk, Collection, Document
from apps.jobs.models import Event
from apps.tenants import knowledge
from tests.review.queues import LEAVE, UNKNOWN, decide, error, items
from tests.support.mailbox import mails_to


@pytest.fixture
def holding(library):
    library.owner.post("departments", name="학사팀", is_default="on")
    return library.change(review_policy="hold_all")


def test_no_reply_or_event_of_a_held_answer_carries_its_draft(holding):
    answer = holding.ask(LEAVE)
    assert answer["status"] == "held" and "학사팀" in answer["text"]
    page = holding.owner.post("ask", question=LEAVE).url
    holding.settle()
    with holding.scope():
        events = [event.data for event in Event.objects.all()]
    replies = [
        json.dumps([answer, events], ensure_ascii=False),
        holding.api.get("/answers").text,
        holding.api.get(f"/answers/{answer['id']}/attempts").text,
        holding.owner.client.get(page).text,
    ]
    assert not any("30일" in reply for reply in replies)


def test_a_decline_is_never_held(holding):
    assert holding.ask(UNKNOWN)["status"] == "not_found"


def test_only_flagged_answers_wait_under_that_policy(library):
    library.change(review_policy="hold_flagged")
    assert library.ask(LEAVE)["status"] == "answered"
    with library.scope():
        Document.objects.update(ends_on="2020-01-01")
        knowledge.bump()
    assert library.ask(LEAVE)["status"] == "held"
    assert items(library, held=True)[0]["reasons"] == ["expired"]


def test_approval_releases_everyone_who_waits_and_tells_them(holding):
    student = holding.student
    page, by_key = student.post("ask", question=LEAVE).url, holding.ask(LEAVE, holding.student_api)
    [item] = items(holding)
    assert decide(holding, item).json()["status"] == "approved"
    released = holding.student_api.get(f"/answers/{by_key['id']}").json()
    assert released["status"] == "answered" and "30일" in released["citations"][0]["quote"]
    assert "기다리던 답변" in student.get("ask").text
    assert "30일 전까지" in student.client.get(page).text
    assert "기다리던 답변" not in student.get("ask").text
    holding.settle()
    [mail] = mails_to(student.user.email)
    assert page in mail and "휴학" not in mail


def test_rejection_gives_a_contact_and_keeps_the_reason_from_the_asker(holding):
    answer = holding.ask(LEAVE)
    [item] = items(holding)
    assert error(decide(holding, item, "reject")) == "note_needed"
    decide(holding, item, "reject", note="개정 예정")
    after = holding.api.get(f"/answers/{answer['id']}").json()
    assert (after["status"], after["citations"]) == ("not_found", [])
    assert "학사팀" in after["text"] and "개정 예정" not in str(after)


@pytest.mark.parametrize("change", ["closed", "corrected", "deleted"])
def test_a_draft_whose_source_changed_is_not_released(holding, change):
    holding.ask(LEAVE, holding.student_api)
    [item] = items(holding)
    with holding.scope():
        if change == "closed":
            Collection.objects.update(audience="staff")
        elif change == "corrected":
            Chunk.objects.update(human_feedback="20일 전까지입니다.")
        else:
            holding.api.delete(f"/documents/{holding.rules['id']}")
    assert error(decide(holding, item)) == "sources_changed"
