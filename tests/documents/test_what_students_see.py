import io

import xlsxwriter
from django.utils import timezone

from apps.tenants.roles import Audience
from tests.documents.samples import RULE


def test_a_replaced_edition_opens_only_at_the_cited_chunk(school):
    shelf = school.collection(Audience.STUDENTS).id
    first = school.upload(
        f"제1조(휴학) {RULE}\n제2조(금고) 무지개", collection=shelf, external_id="a"
    )
    cited = school.chunks(first)[0]["id"]
    school.upload("제1조(휴학) 휴학은 14일 전까지 신청한다.", external_id="a")
    path, student = f"/documents/{first['id']}", school.student_api
    for part in ("chunks", "file", "records"):
        assert student.get(f"{path}/{part}?version=1").status_code == 404
        assert student.get(f"{path}/{part}?version=2").status_code == 200
        assert school.api.get(f"{path}/{part}?version=1").status_code == 200
    (version,) = student.get(f"{path}/versions").json()["results"]
    assert student.get(f"/versions/{version['id']}/changes").status_code == 403
    assert school.student.get("version-changes", version["id"]).status_code == 403
    dated = {"query": "휴학", "as_of": str(timezone.localdate())}
    assert student.post("/search", json=dated).status_code == 403
    opened = school.student.get("passage", cited).text
    assert "30일" in opened and "무지개" not in opened and "version=1" not in opened
    assert "무지개" in school.owner.get("passage", cited).text


def test_a_withheld_edition_does_not_leave_the_old_rule_in_force(school):
    school.upload(RULE, collection=school.collection(Audience.STUDENTS).id, external_id="a")
    assert school.search("휴학", school.student_api)
    school.upload("휴학은 14일 전까지 신청한다.\n예: 900101-1234567", external_id="a")
    assert school.search("휴학", school.student_api) == []
    assert school.student_api.get("/documents").json()["results"] == []


def test_a_workbook_with_a_hidden_sheet_is_read_but_not_downloaded(school):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, RULE)
        hidden = book.add_worksheet("채점")
        hidden.write(0, 0, "정답")
        hidden.hide()
    shelf = school.collection(Audience.STUDENTS).id
    document = school.upload(file.getvalue(), "안내.xlsx", collection=shelf)
    path = f"/documents/{document['id']}"
    assert school.student_api.get(f"{path}/chunks").json()["results"][0]["text"] == RULE
    assert school.student_api.get(f"{path}/file").status_code == 403
    assert "원본 내려받기" not in school.student.get("document", document["id"]).text
    assert school.api.get(f"{path}/file").content == file.getvalue()
