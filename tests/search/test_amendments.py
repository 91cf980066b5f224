"""Stored amendments: who is amended for whom, and what survives."""

import pytest
from django.db import transaction

from apps.documents.access import SEARCHABLE
from apps.documents.models import Version
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.jobs.running import Run, claim
from apps.search.amendments import announced, linking
from apps.tenants.roles import Audience

COURSES = """# 봄 특강 모집 안내

| 강좌 | 요일 | 특강비 | 재료비 |
|---|---|---|---|
| 목공 교실 | 화 | 90,000원 | 12,000원 |
| 코딩 기초 | 목 | 70,000원 | 8,000원 |
"""
NOTICE = "# 봄 특강 변경 안내\n\n목공 교실 특강비가 90,000원에서 85,000원으로 인하되었습니다."


def standing(school, reader=None):
    school.settle()
    with school.scope():
        found = announced(reader or school.operator)
    return [
        ("applied" if one.is_certain else "proposed", one.old.value, one.new.value) for one in found
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_upload_does_not_matter_and_deleting_the_notice_undoes_it(school, order):
    files = [(COURSES, "특강.md"), (NOTICE, "변경.md")]
    ids = {name: school.upload(text, name)["id"] for text, name in files[::order]}
    with school.scope():
        (found,) = announced(school.operator)
    assert (found.is_certain, found.old.value) == (True, "90,000원")
    assert "85,000원" in found.new.value
    school.api.delete(f"/documents/{ids['변경.md']}")
    assert standing(school) == []


@pytest.fixture
def passes(monkeypatch):
    """One item for each time that this process reads the library."""
    made, relink = [], linking.relink
    monkeypatch.setattr(linking, "relink", lambda: made.append(relink()))
    return made


def test_documents_that_were_indexed_together_share_one_pass(school, passes):
    def link_each():
        with school.scope():
            for version in Version.objects.filter(status__in=SEARCHABLE):
                with transaction.atomic():
                    linking.link_version(version)

    school.upload(COURSES, "특강.md")
    school.upload("# 급식 안내\n\n점심은 12시에 먹습니다.", "급식.md")
    link_each()
    assert len(passes) == 1
    school.upload(NOTICE, "변경.md")
    link_each()
    assert len(passes) == 2


def test_many_changes_at_once_share_the_last_ones_pass(school, passes):
    # Uncommitted, so that no worker takes them.
    with school.scope(), transaction.atomic():
        jobs = [enqueue("search.amend", school.organization.id, Lane.BACKGROUND) for _ in range(3)]
        counts = []
        for job in jobs:
            linking.relink_library(Run(claim(job.id)))
            counts.append(len(passes))
    assert counts == [0, 0, 1]


def test_a_notice_amends_only_what_has_no_wider_audience(school):
    students = school.collection(Audience.STUDENTS).id
    school.upload(COURSES, "특강.md", collection=students)
    notice = school.upload(NOTICE, "변경.md")
    assert standing(school) == []
    school.api.patch(f"/documents/{notice['id']}", json={"collection": str(students)})
    assert len(standing(school, school.student.actor)) == 1


@pytest.mark.parametrize(
    ("title", "statuses"), [("기숙사 운영 규정", ["proposed"]), ("학칙", []), ("초중등교육법", [])]
)
def test_a_notice_never_changes_a_rule_by_itself(school, title, statuses):
    school.upload(f"# {title}\n\n제1조(귀사) 일요일 귀사 시각은 21:00까지로 한다.", f"{title}.md")
    school.upload("# 변경 안내\n\n일요일 귀사 시각이 21:00에서 20:00로 변경됩니다.", "변경.md")
    assert [status for status, *_ in standing(school)] == statuses


def test_a_long_rule_book_is_read_where_it_has_the_notices_words(school):
    others = (f"제{n}조(물품 {n}) {n}번 물품은 사감이 관리한다." for n in range(2, 130))
    articles = ["# 기숙사 운영 규정", "제1조(귀사) 일요일 귀사 시각은 21:00까지로 한다.", *others]
    school.upload("# 변경 안내\n\n일요일 귀사 시각이 21:00에서 20:00로 변경됩니다.", "변경.md")
    school.upload("\n\n".join(articles))
    assert [(status, "21:00" in old) for status, old, _ in standing(school)] == [("proposed", True)]
