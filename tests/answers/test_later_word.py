"""What is answered once a notice has changed something."""

import pytest

from apps.tenants import knowledge
from tests.search.test_amendments import COURSES, NOTICE

FEE = "목공 교실 특강비 얼마예요?"
RULES = "# 기숙사 운영 규정\n\n제1조(귀사) 일요일 귀사 시각은 21:00까지로 한다.\n\n제2조(소등) 소등은 23:30에 한다."
EARLIER = "# 귀사 변경 안내\n\n일요일 귀사 시각이 21:00에서 20:00로 변경됩니다."
CURFEW = "일요일 귀사 몇 시까지예요?"


def decide(school, status):
    (amendment,) = school.api.get("/amendments").json()["results"]
    reply = school.api.patch(f"/amendments/{amendment['id']}", json={"status": status})
    assert reply.raise_for_status().json()["status"] == status
    school.settle()
    return amendment


def is_outdated(school, answer):
    school.settle()
    return bool(school.api.get(f"/answers/{answer['id']}").json()["outdated_at"])


def test_a_certain_change_leads_is_summed_and_can_be_dismissed(school):
    school.upload(COURSES, "특강.md")
    before, beside = school.ask(FEE), school.ask("목공 교실 재료비 얼마예요?")
    assert "90,000원" in before["text"]
    notice = school.upload(NOTICE, "변경.md")
    assert is_outdated(school, before) and not is_outdated(school, beside)

    after = school.ask(FEE)
    first, named = after["text"].split("\n")
    assert "85,000원" in first and "목공" in first and "90,000" not in first
    assert "봄 특강 변경 안내" in named and not after["assessment"]["review_reasons"]
    assert "97,000원" in school.ask("목공 교실 특강비랑 재료비 합쳐서 얼마예요?")["text"]
    assert "12,000원" in school.ask("목공 교실 재료비 얼마예요?")["text"].split("\n")[0]
    assert "70,000원" in school.ask("코딩 기초 특강비 얼마예요?")["text"]

    with school.scope():
        counter = knowledge.counter()
    amendment = decide(school, "dismissed")
    assert amendment["new"]["document_id"] == notice["id"] and "90,000" in amendment["old"]["quote"]
    with school.scope():
        assert knowledge.counter() > counter
    assert is_outdated(school, after)
    assert "90,000원" in school.ask(FEE)["text"].split("\n")[0]

    # A decision outlives linking again, and a new edition of the old document.
    school.upload(COURSES.replace("70,000", "75,000"), "특강.md")
    school.settle()
    assert [one["status"] for one in school.api.get("/amendments").json()["results"]] == [
        "dismissed"
    ]


def test_until_staff_decide_the_later_value_comes_first_and_is_queued(school):
    school.upload(RULES, "규정.md")
    school.upload(EARLIER, "변경.md")
    answer = school.ask(CURFEW)
    assert "20:00" in answer["text"].split("\n")[0] and "21:00" not in answer["text"]
    assert "‘기숙사 운영 규정’에는 다르게" in answer["text"]
    assert answer["assessment"]["review_reasons"] == ["sources_disagree"]
    decide(school, "applied")
    answer = school.ask(CURFEW)
    assert "20:00" in answer["text"] and "다르게" not in answer["text"]
    assert not answer["assessment"]["review_reasons"]


def test_the_last_of_two_notices_wins(school):
    school.upload(COURSES, "특강.md")
    school.upload(
        f"{NOTICE.replace('90,000', '85,000', 1).replace('85,000원으로', '80,000원으로')}\n\n2027. 3. 9.",
        "둘째.md",
    )
    school.upload(f"{NOTICE}\n\n2027. 3. 2.", "첫째.md")
    text = school.ask(FEE)["text"]
    assert "80,000원" in text and "85,000" not in text and "90,000" not in text


@pytest.mark.parametrize("body", [{"status": "proposed"}, {}])
def test_a_decision_is_to_apply_or_to_dismiss(school, body):
    path = "/amendments/00000000-0000-0000-0000-000000000000"
    assert school.api.patch(path, json=body).status_code == 400


def test_a_verified_answer_gives_way_to_a_later_notice(school):
    school.upload(COURSES, "특강.md")
    written = {"question": FEE, "text": "목공 교실 특강비는 90,000원입니다.", "audience": "staff"}
    school.api.post("/verified-answers", json=written).raise_for_status()
    assert school.ask(FEE)["mode"] == "verified"
    school.upload(NOTICE, "변경.md")
    assert "85,000원" in school.ask(FEE)["text"]
