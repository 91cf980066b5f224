"""Question sets, what reviews add to them, and the dashboard."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from apps.answers.models import Answer
from apps.documents.models import Collection
from apps.review.models import Item
from apps.tenants.roles import Audience
from tests.evaluation.sets import NO_ANSWER, RIGHT, jsonl, make_set, questions, with_rules
from tests.review.queues import LEAVE, UNKNOWN, complain, decide, items


def test_an_import_adds_and_updates_or_does_nothing(school):
    made = make_set(school, RIGHT)
    path = f"/question-sets/{made['id']}"
    changed = RIGHT | {"question": LEAVE.replace(" ", ""), "must_contain": ["한 달"]}
    merged = school.api.post(f"{path}/imports", files={"file": jsonl(changed, NO_ANSWER)})
    assert merged.json() == {"added": 1, "updated": 1}
    bad = SimpleUploadedFile("q.csv", "질문,답변 가능\n새 질문?,예\n또?,글쎄".encode())
    refused = school.owner.post("import-questions", made["id"], file=bad)
    assert refused.status_code == 400 and "3행" in refused.text
    assert [one["must_contain"] for one in questions(school, made)] == [[["한 달"]], []]
    exported = {"file": school.api.get(f"{path}/export").content}
    assert school.api.post(f"{path}/imports", files=exported).json() == {"added": 0, "updated": 0}


def test_sets_and_questions_are_edited_by_page_and_api(school):
    made, owner, api = make_set(school, RIGHT), school.owner, school.api
    path = f"/question-sets/{made['id']}"
    assert owner.post("question-sets", name=made["name"]).status_code == 400
    assert api.put(path, json={"name": "새 이름"}).json()["name"] == "새 이름"
    assert owner.post("rename-question-set", made["id"], name="또 다른 이름").status_code == 302
    assert api.post(f"{path}/questions", json={"question": LEAVE}).status_code == 409
    added = api.post(f"{path}/questions", json=NO_ANSWER).json()
    typed = {"question": "언제?", "answerable": "on", "must_contain": "9시|아홉 시\r\n평일"}
    assert owner.post("set-question", added["id"], **typed).status_code == 302
    assert questions(school, made)[1]["must_contain"] == [["9시", "아홉 시"], ["평일"]]
    assert api.put(f"/set-questions/{added['id']}", json={"question": LEAVE}).status_code == 409
    assert api.delete(f"/set-questions/{added['id']}").status_code == 204
    assert len(questions(school, made)) == 1
    assert school.teacher.get("question-set", made["id"]).status_code == 403
    assert owner.post("delete-question-set", made["id"]).status_code == 302
    assert api.get(path).status_code == 404


def test_a_set_grows_from_approvals_and_keeps_their_privacy(school):
    with_rules(school)
    asked = complain(school)
    complain(school, "복학은 언제까지 신청하나요?")
    school.ask(UNKNOWN)
    for item in items(school):
        decide(school, item, "reject" if "복학" in item["title"] else "approve", note="이유")
    made = make_set(school)
    growth = f"/question-sets/{made['id']}/growth"
    assert school.api.post(growth).json() == {"added": 2, "updated": 0}
    assert school.api.post(growth).json() == {"added": 0, "updated": 0}
    grown = {one["question"]: one for one in questions(school, made)}
    assert not grown[UNKNOWN]["answerable"] and grown[LEAVE]["must_contain"] == [["30일"]]
    assert "30일 전까지" in grown[LEAVE]["evidence"][0][0]

    manager = school.client(school.key(["manage"]))
    assert manager.post(growth).status_code == 403 and questions(school, made, manager) == []
    with school.scope():
        Collection.objects.update(audience=Audience.NAMED)
        assert [one["question"] for one in questions(school, made)] == [UNKNOWN]
        Collection.objects.update(audience=Audience.STUDENTS)
        Answer.objects.filter(question=UNKNOWN).update(is_sensitive=True)
        assert [one["question"] for one in questions(school, made)] == [LEAVE]
        Answer.objects.filter(id=asked["id"]).delete()
    assert questions(school, made) == []


def test_the_dashboard_counts_real_questions_but_no_disclosure(school):
    with_rules(school)
    parking = "주차 요금은 얼마인가요?"
    for question in (LEAVE, UNKNOWN, UNKNOWN.replace(" ", ""), parking, "요즘 죽고 싶어요"):
        school.ask(question)
    school.settle()
    with school.scope():
        assert Answer.objects.filter(is_sensitive=True, status="not_found").exists()
        Item.objects.update(created_at=timezone.now() - timedelta(days=2))
    decide(school, items(school)[0])
    board = school.api.get("/quality").json()
    assert [gap["times"] for gap in board["unanswered"]] == [2, 1]
    assert [day["open"] for day in board["backlog"]["days"][-4:]] == [0, 2, 2, 1]
    assert [(one["question_type"], one["answers"]) for one in board["types"]] == [("simple", 1)]
    page = school.owner.get("quality").text
    assert parking in page and "죽고" not in page
    assert school.client(school.key(["manage"])).get("/quality").json()["unanswered"] == []

    school.upload("# 주차 규정\n제1조(주차 요금) 주차 요금은 하루 2,000원으로 한다.", "주차.md")
    assert school.ask(parking)["status"] == "answered"
    assert [gap["times"] for gap in school.api.get("/quality").json()["unanswered"]] == [2]
