from apps.answers.actions import change_settings
from apps.answers.models import Answer
from apps.jobs.models import Stream
from apps.review.models import Revision
from apps.tenants.roles import Audience, Role
from tests.review.queues import LEAVE, UNKNOWN, complain, items


def test_repeats_are_grouped_and_the_queue_goes_by_risk_then_people(library):
    library.ask("주차 요금은 얼마인가요?")
    for person, wording in (("a", UNKNOWN), ("b", UNKNOWN.replace(" ", "")), ("b", UNKNOWN)):
        library.ask(wording, end_user=person)
    complain(library)
    found = [(item["title"], item["people"], item["reasons"][0]) for item in items(library)]
    assert found == [
        (LEAVE, 1, "thumbs_down"),
        (UNKNOWN, 2, "declined"),
        ("주차 요금은 얼마인가요?", 1, "declined"),
    ]
    assert [item["title"] for item in items(library, search="틀렸")] == [LEAVE]
    assert len(items(library, reason="declined")) == 2
    page = library.api.get("/reviews?limit=2").json()
    assert library.api.get(page["next"]).json()["results"][0]["title"].startswith("주차")


def test_a_sound_answer_is_reviewed_only_as_part_of_the_sample(library):
    assert not library.ask(LEAVE)["assessment"]["needs_review"] and items(library) == []
    with library.scope():
        change_settings(library.operator, audit_share=1)
    assert library.ask(LEAVE)["status"] == "answered"
    assert items(library)[0]["reasons"] == ["audit"]


def test_a_disclosure_never_enters_the_queue_or_waits(library):
    library.change(review_policy="hold_all")
    assert library.ask(f"죽고 싶어요. {LEAVE}")["status"] != "held"
    library.ask(UNKNOWN, library.student_api)
    answer = complain(library, UNKNOWN, "사실 아빠가 자꾸 때려요", library.api)
    assert "1388" in answer["text"]
    [item] = items(library)
    assert "아빠" not in library.api.get(f"/reviews/{item['id']}").text
    assert items(library, search="아빠") == []


def test_a_comment_does_not_enter_the_index(library):
    complain(library, comment="휴학은 무지개 축제 전까지예요")
    library.settle()
    assert all("무지개" not in hit["text"] for hit in library.search("무지개 축제"))


def test_an_item_goes_with_its_last_question(library):
    first, second = (library.ask(UNKNOWN, end_user=name) for name in "ab")
    library.settle()
    with library.scope():
        Stream.objects.filter(id=first["id"]).delete()
        assert items(library)[0]["title"] == UNKNOWN
        Answer.objects.filter(id=second["id"]).delete()
        assert items(library) == [] and not Revision.objects.exists()


def test_an_answer_from_a_named_collection_is_seen_only_by_its_people(school):
    insider = school.person(Role.REVIEWER)
    named = school.collection(Audience.NAMED, [school.teacher.membership, insider.membership])
    document = school.upload("제1조(휴학) 휴학은 학기 시작 30일 전까지 신청한다.")
    school.teacher.post("document-move", document["id"], collection=named.id)
    school.change(review_policy="hold_all")
    school.teacher.post("ask", question=LEAVE)
    assert items(school) == []
    assert LEAVE in insider.get("review-queue").text
    page = school.owner.get("review-queue").text
    assert LEAVE not in page and "항목 1건은 보이지 않습니다" in page


def test_the_queue_page_finds_every_word_whatever_its_case(library):
    for question in ("Wi-Fi 비밀번호는 무엇인가요?", "Wi-Fi 공유기는 어디에 있나요?"):
        library.ask(question)
    library.settle()
    page = library.owner.get("review-queue", search="wi-fi 공유기").text
    assert "항목 1건" in page and "공유기는" in page and "비밀번호는" not in page
