"""What an earlier release stored is read again, with nobody's help."""

import datetime

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from apps.documents.models import READER, Chunk, Version
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.review.corrections.actions import correct_chunk
from apps.review.models import Item
from apps.tenants.roles import Audience
from worker.kinds import HANDLERS

PAGE = """<h1>체험학습 안내</h1><h2>비용</h2><p>참가비는 38,000원입니다.<span{}> 내년에는 두 배로 올립니다.</span>
<h2>장소</h2><p>모이는 곳은 운동장입니다."""
SHOWN, HIDDEN = PAGE.format(""), PAGE.format(" hidden")


def stored_by_the_release(school, read_as, content, name="안내.html", **fields):
    """A version whose chunks are those of `read_as`, as the release read `content`."""
    document = school.upload(read_as, name, **fields)
    with school.scope():
        version = Version.objects.get(document=document["id"], number=document["version"])
        default_storage.delete(version.file.name)
        default_storage.save(version.file.name, ContentFile(content.encode()))
        Version.objects.filter(id=version.id).update(reader=0)
    return document["id"]


def upgrade(school):
    assert HANDLERS["documents.find_outdated"].every
    with school.scope(), transaction.atomic():
        enqueue("documents.find_outdated", school.organization.id, Lane.BACKGROUND)
    school.settle()


def found(school, query):
    return " ".join(hit["text"] for hit in school.search(query, school.student_api))


def test_hidden_text_leaves_search_while_corrections_and_citations_stay(school):
    shelf = school.collection(Audience.STUDENTS).id
    changed = stored_by_the_release(school, SHOWN, HIDDEN, collection=shelf)
    same = stored_by_the_release(
        school, "급식은 12시입니다.", "급식은 12시입니다.", "급식.txt", collection=shelf
    )
    lost = stored_by_the_release(
        school, "교복은 자유입니다.", "%PDF-1.7\nbroken", "교복.txt", collection=shelf
    )
    with school.scope():
        fee, place = (Chunk.objects.get(text__contains=word) for word in ("참가비", "운동장"))
        correct_chunk(school.operator, fee.id, "참가비는 39,000원입니다.")
        correct_chunk(school.operator, place.id, "비가 오면 강당에 모입니다.")
    assert "두 배" in found(school, "참가비")

    def may_download():
        return [
            school.student_api.get(f"/documents/{d}/file").is_success for d in (changed, same, lost)
        ]

    assert may_download() == [False, False, False]
    upgrade(school)
    assert "38,000원" in (text := found(school, "참가비")) and "두 배" not in text
    assert "교복은" in found(school, "교복")
    states = [school.api.get(f"/documents/{each}").json() for each in (changed, same, lost)]
    assert [(s["version"], s["status"], [w["code"] for w in s["warnings"]]) for s in states] == [
        (2, "ready", ["hidden"]),
        (1, "ready", []),
        (1, "ready", ["not_read_again"]),
    ]
    assert may_download() == [False, True, False]
    assert "38,000원" in school.student.get("passage", fee.id).text
    upgrade(school)
    with school.scope():
        new = Version.objects.get(document=changed, number__gt=1)
        assert new.reader == READER
        assert "강당" in new.chunks.get(text__contains="운동장").human_feedback
        assert "39,000원" in Item.objects.get(kind=Item.Kind.CORRECTION).correction.text


def test_a_coming_edition_keeps_its_place_and_its_date_can_still_move(school):
    shelf, day = (
        school.collection(Audience.STUDENTS).id,
        timezone.localdate() + datetime.timedelta(9),
    )
    document = stored_by_the_release(school, SHOWN, HIDDEN, collection=shelf, external_id="a")
    coming = "<p>참가비는 40,000원입니다."
    stored_by_the_release(school, coming, coming, external_id="a", effective_on=day)
    upgrade(school)
    assert "38,000원" in (text := found(school, "참가비")) and "40,000원" not in text
    versions = school.api.get(f"/documents/{document}/versions").json()["results"]
    assert [(v["number"], v["effective_on"]) for v in versions[:2]] == [(4, str(day)), (3, None)]
    later = day + datetime.timedelta(9)
    school.api.patch(f"/versions/{versions[0]['id']}", json={"effective_on": str(later)})
    assert "38,000원" in school.search("참가비", as_of=str(day))[0]["text"]
    assert "40,000원" in school.search("참가비", as_of=str(later))[0]["text"]


def test_a_file_whose_text_was_all_hidden_leaves_search(school):
    shelf = school.collection(Audience.STUDENTS).id
    stored_by_the_release(school, "<p>내부 검토", "<p hidden>내부 검토", collection=shelf)
    assert found(school, "내부 검토")
    upgrade(school)
    assert not found(school, "내부 검토")
