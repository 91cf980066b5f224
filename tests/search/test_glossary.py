import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.language.hangul import respellings
from apps.language.inference.client import inference
from apps.search.glossary import actions
from apps.search.glossary.mining import mined
from apps.search.glossary.phrases import matched, phrases, shipped, shipped_by_key
from apps.search.models import Entry
from apps.tenants.roles import Audience

RULES = """제1조(보존) 기록물은 한울관에 보존한다.

제2조(반환) 교습비는 일주일 안에 반환한다.

제3조(휴학) 휴학은 총장이 허가한다."""


def without_vectors(school):
    """So that only words can find a chunk."""
    with school.scope():
        Entry.objects.update(vector=None, vector_model="")


def found(school, query, api=None):
    return [hit["heading_path"][-1] for hit in school.search(query, api)]


@pytest.mark.parametrize(
    ("question", "official"),
    [
        ("학폭위에서 부른대요", "심의위원회"),
        ("학원 비는요?", "교습비"),
        ("학교를 쉬고 싶어요", "휴학"),
        ("돈을 돌려받을 수 있나요", "반환"),
        ("Are there Scholarships?", "장학금"),
    ],
)
def test_a_phrase_is_found_however_it_is_spaced_or_inflected(site, question, official):
    possible = list(phrases(question, inference().morphemes([question])[0]))
    assert any(official in phrase.official for phrase in matched(possible, shipped_by_key()))


def test_a_word_inside_another_is_not_an_entry(site):
    question = "병역과 상담"
    possible = list(phrases(question, inference().morphemes([question])[0]))
    assert matched(possible, {"병": ["질병"], "상": ["포상"]}) == []


def test_the_shipped_glossary_is_well_formed():
    assert len(shipped()) > 500 and len(shipped_by_key()) == len(shipped())
    words = [word for phrase, official in shipped().items() for word in (phrase, *official)]
    assert all(word and word == word.strip() and not set(word) & set(",=") for word in words)


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ('본교에 교육과정심의회(이하 "교심회"라 한다)를 둔다.', [("교심회", "교육과정심의회")]),
        ("학생은 핵심역량진단(CCA)을 받는다.", [("CCA", "핵심역량진단")]),
        ("Use the Student Aid Portal (SAP).", [("SAP", "Student Aid Portal")]),
        ('"비교과"란 정규 수업 밖의 활동을 말한다.', [("비교과", "정규 수업 밖의 활동")]),
        ('한울대학교(이하 "본교"라 한다)', []),
        ('"총장이 정하는 기간"이란 열흘을 말한다.', []),
    ],
)
def test_names_are_mined_from_definitions(text, pairs):
    assert list(mined(text)) == pairs


def test_respellings_change_one_confusable_letter():
    assert {"휴학", "후햑"} <= set(respellings("휴햑"))
    assert "결제" in respellings("결재") and list(respellings("ab1")) == []


def test_shipped_words_typos_and_a_schools_own_entries(school, other_school):
    for each in (school, other_school):
        each.upload(RULES)
        without_vectors(each)
    assert found(school, "학원비") == ["제2조(반환)"]
    assert found(school, "휴햑") == ["제3조(휴학)"]
    assert found(school, "빨간벽돌") == []

    entry = school.api.post("/glossary", json={"everyday": "빨간 벽돌", "official": ["한울관"]})
    assert entry.status_code == 201
    school.api.post("/glossary", json={"everyday": "학원비", "official": []})
    assert found(school, "빨간벽돌") == ["제1조(보존)"] and found(school, "학원비") == []
    assert found(other_school, "빨간벽돌") == [] and found(other_school, "학원비")

    path = f"/glossary/{entry.json()['id']}"
    school.api.put(path, json={"everyday": "빨간 벽돌", "official": ["총장"]})
    assert school.api.get(path).json()["official"] == ["총장"]
    assert found(school, "빨간벽돌") == ["제3조(휴학)"]
    assert school.api.delete(path).status_code == 204
    assert [row["everyday"] for row in school.api.get("/glossary").json()["results"]] == ["학원비"]


def test_a_mined_name_serves_only_the_readers_of_its_document(school):
    open_to_all = school.collection(Audience.STUDENTS)
    school.upload("제1조(실시) 핵심역량진단은 매년 실시한다.", collection=open_to_all.id)
    school.upload("제9조(약칭) 핵심역량진단(CCA)의 문항은 비공개이다.", "내규.md")
    without_vectors(school)
    assert "제1조(실시)" in found(school, "CCA")
    assert found(school, "CCA", school.student_api) == []
    listed = school.api.get("/glossary/built-in?containing=cca").json()["results"]
    assert {"everyday": "cca", "official": ["핵심역량진단"], "document_title": "내규"} in listed


def test_bad_entries_are_refused(school, monkeypatch):
    def code(everyday, official):
        body = json.dumps({"everyday": everyday, "official": official})
        reply = school.api.post(
            "/glossary", content=body, headers={"Content-Type": "application/json"}
        )
        return reply.status_code

    assert code("중도", ["중앙도서관"]) == 201
    assert code("중 도", ["도서관"]) == 409
    assert code("?!", ["가"]) == code("가", ["…"]) == code("가\0", []) == code("가" * 41, []) == 400
    too_many = school.teacher.post("glossary", everyday="가", official="a,b,c,d,e,f,g,h,i")
    assert too_many.status_code == 400 and "8개까지" in too_many.text
    monkeypatch.setattr(actions, "MOST_ENTRIES", 1)
    assert "1개까지" in school.teacher.post("glossary", everyday="나").text


def test_the_page_runs_a_fixed_number_of_queries(school):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert "학생회관" in school.teacher.get("glossary", q="학").text
        return len(captured)

    school.teacher.post("glossary", everyday="학관", official="학생회관")
    before = queries()
    for number in range(5):
        school.teacher.post("glossary", everyday=f"학관{number}", official="학생회관")
    assert queries() == before
