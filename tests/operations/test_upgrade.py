"""A school as the first release stored it answers from its cells, with no new upload.

released_school.zip is that release's own export of a fee table, a menu and a corrected notice,
with two answers that a student was given and one that is held for review.
"""

import datetime
from pathlib import Path

import pytest
from django.core.management import call_command

from apps.answers.models import Answer
from apps.documents.models import Document, Version
from apps.language.terms import day_term
from apps.review.models import Item
from apps.search.models import Entry, Posting
from tests.documents.test_rereading import upgrade
from tests.operations.test_leaving import imported
from tests.review.queues import decide, items
from tests.support.school import Person

EXPORT = Path(__file__).with_name("released_school.zip")


@pytest.fixture(scope="module")
def upgraded(site):
    call_command("import_organization", EXPORT, slug="released")
    school = imported(site, "released")
    # An import indexes anew. In place, an upgrade finds the release's own index and dates.
    with school.scope():
        Posting.objects.filter(term__in=map(day_term, _days())).delete()
        Document.objects.update(issued_on=None)
        Version.objects.update(reader=0)
    upgrade(school)
    return school


def _days():
    return [datetime.date(2026, 9, 7), datetime.date(2026, 9, 8)]


def test_the_same_chunks_gain_their_date_and_their_days(upgraded):
    with upgraded.scope():
        assert set(Version.objects.values_list("number", "status")) == {(1, "ready")}
        assert str(Document.objects.get(title="급식 식단표").issued_on) == "2026-08-31"
        assert Posting.objects.filter(term__in=map(day_term, _days())).count() == 2
        assert not Entry.objects.filter(vector=None).exists()


def test_a_cell_and_a_day_are_answered_and_the_correction_holds(upgraded):
    assert "97,000원입니다" in upgraded.ask("드론 주3회 얼마에요?")["text"]
    meal = upgraded.ask("낼 급식 머임", asked_on="2026-09-07")["text"]
    assert "9월 8일(화)" in meal and "닭갈비" in meal and "고등어" not in meal
    books = upgraded.ask("도서관에서 책 몇 권까지 빌려요?")["text"]
    assert "5권" in books and "3권" not in books


def test_old_answers_and_their_citations_open(upgraded):
    with upgraded.scope():
        fee, books = Answer.objects.order_by("created_at")[:2]
        row, student = fee.citations.first(), _asker(upgraded, fee)
    assert "72,000원" in student.get("answer", fee.id).text
    source = student.get("passage", row.chunk_id, start=row.start, end=row.end).text
    assert "<mark>72,000원</mark>" in source
    assert "5권" in student.client.get(f"{upgraded.url('answer', books.id)}/sources/1").text


def test_an_answer_that_was_held_can_still_be_released(upgraded):
    with upgraded.scope():
        held, item = Answer.objects.get(status="held"), Item.objects.get(is_held=True)
        student = _asker(upgraded, held)
    assert "columns" not in held.held["citations"][0]
    assert "61,000원" in upgraded.owner.get("review-item", item.id).text
    [listed] = [one for one in items(upgraded) if one["id"] == str(item.id)]
    decide(upgraded, listed).raise_for_status()
    assert "61,000원" in student.get("answer", held.id).text


def _asker(school, answer):
    person = Person.__new__(Person)
    person.school, person.user = school, answer.member.user
    return person
