import json
import unicodedata

import pytest
from django.core.management import call_command

from apps.documents.models import Version
from apps.search.models import Entry
from apps.tenants.roles import Audience


@pytest.mark.parametrize(
    ("query", "article"),
    [
        ("학칙 제40조", "제40조(휴학)"),
        ("장학금 규정 제2조", "제2조(자격)"),
        ("수강 신청 학점", "제12조(수강신청)"),
        ("조기 졸업하려면", "제51조(조기졸업)"),
        (unicodedata.normalize("NFD", "학사경고 기준"), "제31조(학사경고)"),
    ],
)
def test_the_governing_article_comes_first(demo, query, article):
    assert demo.search(query)[0]["heading_path"][-1] == article


def test_the_page_shows_the_hits(demo):
    assert "제41조(복학)" in demo.student.get("search", q="복학 신청").text


def test_english_is_stemmed(school):
    school.upload("# Housing\n\nRooms are allocated by lottery.\n\n# Meals\n\nLunch is at noon.")
    with school.scope():
        Entry.objects.update(vector=None, vector_model="")
    assert ["lottery" in hit["text"] for hit in school.search("allocating a room")] == [True]


def test_keywords_work_without_vectors_and_a_reindex_fills_them_in(school):
    school.upload("제40조(휴학) 휴학은 학기 시작 30일 전까지 신청한다.")
    with school.scope():
        Entry.objects.update(vector=None, vector_model="")
    assert school.search("휴학") and not school.search("pausing studies")
    call_command("reindex", school.slug)
    school.settle()
    assert school.search("pausing studies")


def test_filters_narrow_the_search(school):
    collection = school.collection(Audience.STAFF)
    one = school.upload("휴학은 30일 전까지 신청한다.", "가.md", collection=collection.id)
    two = school.upload(
        "휴학은 20일 전까지 신청한다.", "나.md", metadata=json.dumps({"과정": "석사"})
    )

    def found(**filters):
        return {hit["document_id"] for hit in school.search("휴학", **filters)}

    assert found() == {one["id"], two["id"]}
    assert found(collections=[str(collection.id)]) == {one["id"]}
    assert found(documents=[two["id"]]) == found(metadata={"과정": "석사"}) == {two["id"]}
    assert found(documents=[]) == set()


def test_another_school_finds_nothing_of_ours(demo, other_school):
    assert demo.search("휴학") and other_school.search("휴학") == []


@pytest.mark.parametrize(
    "query", ["'; DROP TABLE x; --", "%s %(a)s \\", "?!", "🙂", "가" * 2000], ids=range(5)
)
def test_odd_queries_are_only_text(demo, query):
    assert len(demo.search(query, limit=3)) <= 3


def test_a_search_as_of_a_day_sees_only_what_was_then_in_force(school):
    school.upload("제40조(휴학) 휴학은 30일 전까지 신청한다.")
    with school.scope():
        Version.objects.update(starts_on="2020-03-01")
    assert school.search("휴학", as_of="2020-03-01")
    assert school.search("휴학", as_of="2020-02-29") == []
    assert "제40조(휴학)" not in school.teacher.get("search", q="휴학", as_of="2020-02-29").text
    assert school.teacher.get("search", q="휴학", as_of="2020-02-30").status_code == 400
