import unicodedata

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from apps.documents.models import Chunk, Document
from tests.support.pdfs import pdf
from tests.support.school import WAIT, watch

RULE = "제40조(휴학) 휴학은 학기 시작 30일 전까지 신청한다."


def stored_files(school):
    return list((settings.MEDIA_ROOT / str(school.organization.id)).glob("*"))


def test_an_upload_can_be_waited_for_read_and_downloaded(school):
    name = unicodedata.normalize("NFD", "학칙.txt")
    reply = school.api.post("/documents", files={"file": (name, RULE.encode())}, headers=WAIT)
    document = reply.json()
    assert (reply.status_code, document["status"], document["title"]) == (200, "ready", "학칙")
    assert school.chunks(document)[0]["heading_path"] == ["학칙", "제40조(휴학)"]
    download = school.api.get(f"/documents/{document['id']}/file")
    assert download.text == RULE and "attachment" in download.headers["Content-Disposition"]


def test_a_pdf_keeps_its_pages_and_joins_wrapped_lines(school):
    long = "제41조(복학) " + "휴학한 학생은 정해진 절차를 밟아 " * 6 + "복학을 신청한다."
    chunks = school.chunks(school.upload(pdf(f"{RULE}\n#pagebreak()\n{long}"), "학칙.pdf"))
    assert [(c["page"], c["heading_path"][-1]) for c in chunks] == [
        (1, "제40조(휴학)"),
        (2, "제41조(복학)"),
    ]
    assert "\n" not in chunks[1]["text"]


def test_progress_goes_through_searchable_to_ready(school):
    document = school.upload(RULE)
    with school.teacher.socket() as socket:
        statuses = []
        for event in watch(socket, document["id"]):
            statuses.append(event["data"]["status"])
            if statuses[-1] == "ready":
                break
    assert list(dict.fromkeys(statuses)) == ["processing", "searchable", "ready"]


def test_an_empty_file_is_refused_and_nothing_is_stored(school):
    reply = school.api.post("/documents", files={"file": ("빈.md", b"")})
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "empty")
    assert school.api.get("/documents").json()["results"] == stored_files(school) == []


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("빈칸.txt", b" \n\n ", "empty"),
        ("깨진.pdf", b"%PDF-1.7\nnothing more", "corrupt"),
        ("프로그램.exe", b"MZ\x90\0" + bytes(range(256)) * 4, "unsupported_format"),
    ],
    ids=["blank", "corrupt", "binary"],
)
def test_an_unreadable_file_says_why_and_leaves_no_chunk(school, name, content, code):
    document = school.upload(content, name)
    assert (document["status"], document["error"]["code"]) == ("failed", code)
    assert document["error"]["message"] in school.owner.get("library").text
    with school.scope():
        assert not Chunk.objects.exists()


def test_deleting_removes_the_document_from_search_and_its_file_from_disk(school):
    document = school.upload(RULE)
    assert school.search("휴학") and stored_files(school)
    assert school.api.delete(f"/documents/{document['id']}").status_code == 204
    assert school.search("휴학") == stored_files(school) == []


def test_deleting_in_the_middle_of_reading_leaves_nothing(school):
    school.owner.post("upload", file=SimpleUploadedFile("학칙.md", (RULE + "\n").encode() * 200))
    with school.scope():
        school.owner.post("document-delete", Document.objects.get().id)
        school.settle()
        assert not Document.objects.exists() and not Chunk.objects.exists()


def test_uploaded_text_stays_text_on_the_page(school):
    document = school.upload("제1조(목적) 1 < 2 이고 <script>alert(1)</script> 이다.", "<b>.txt")
    page = school.owner.get("document", document["id"]).text
    assert "1 &lt; 2" in page and "<script>alert" not in page and "<b>" not in page


def test_a_command_loads_a_folder_and_names_what_failed(school, tmp_path, capsys):
    (tmp_path / "안쪽").mkdir()
    (tmp_path / "안쪽" / "학칙.md").write_text(RULE)
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "빈.md").touch()
    with pytest.raises(CommandError, match="1 could not be read"):
        call_command("load_documents", school.slug, tmp_path, "--collection", "규정")
    printed = capsys.readouterr()
    assert "1 of 2" in printed.out and "빈.md" in printed.err and "100%" in printed.err
    assert "30일" in school.search("휴학")[0]["text"]
