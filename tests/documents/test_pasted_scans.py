import functools
import io

import docx
import pypdfium2
import pytest
from PIL import Image, ImageDraw

from apps.documents.parsers.child import read
from apps.tenants.roles import Audience
from tests.documents.samples import FIGURE, RULE, holding, hwpx, paragraph, saved, zipped
from tests.support.pdfs import pdf

BEFORE, AFTER = f"제1조(휴학) {RULE} {RULE}", "제9조(복학) 복학은 개강 전까지 신청한다."
SCANNED = "기숙사 입사 신청은 2월 14일까지 생활관 행정실에서 받는다."


def as_png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@functools.cache
def scan():
    page = pypdfium2.PdfDocument(pdf(f"#set page(height: 6cm, width: 16cm)\n{SCANNED}"))[0]
    return as_png(page.render(3).to_pil())


def in_docx(picture):
    document = docx.Document()
    document.add_paragraph(BEFORE)
    document.add_picture(io.BytesIO(picture))
    document.add_paragraph(AFTER)
    return saved(document)


def in_hwpx(picture):
    body = paragraph(f"<t>{BEFORE}</t>") + FIGURE + paragraph(f"<t>{AFTER}</t>")
    return hwpx(body, **{"BinData/1.png": picture})


def in_hwp(picture):
    from hwpx import HwpxDocument

    document = HwpxDocument.new()
    document.add_paragraph(BEFORE)
    document.add_picture(picture, "png")
    document.add_paragraph(AFTER)
    return document.to_bytes(format="hwp")


def codes(reading):
    return [warning.code for warning in reading.warnings]


@pytest.mark.parametrize("pasted", [in_docx, in_hwpx, in_hwp])
def test_a_scan_among_text_is_read_where_it_stands(pasted):
    reading = read(pasted(scan()), "안내", scans_among_text=True)
    found = holding("14일까지", reading.pieces)
    assert (found.heading_path[-1], found.page) == ("제1조(휴학)", None)
    assert codes(reading) == ["ocr"] and any(piece.image for piece in reading.pieces)


def test_a_page_that_cannot_be_read_is_warned_of_and_a_photograph_or_a_letterhead_is_not():
    page = Image.new("L", (900, 1200), "white")
    for top in range(100, 1100, 60):
        ImageDraw.Draw(page).rectangle((100, top, 800, top + 8), "black")
    photograph = Image.linear_gradient("L").resize((900, 1200))
    for picture, expected in (
        (page, ["unread_picture"]),
        (photograph, []),
        (page.crop((0, 0, 900, 150)), []),
    ):
        assert codes(read(in_docx(as_png(picture)), "안내", scans_among_text=True)) == expected


def test_a_draft_gains_no_sentences_from_its_pictures():
    assert not any("14일" in piece.text for piece in read(in_docx(scan()), "초안").pieces)


def test_an_uploaded_scan_is_found_and_its_archive_can_still_be_downloaded(school):
    shelf = school.collection(Audience.STUDENTS).id
    document = school.upload(zipped({"안내.docx": in_docx(scan())}), "묶음.zip", collection=shelf)
    assert [warning["code"] for warning in document["warnings"]] == ["ocr"]
    assert "14일까지" in school.search("기숙사 입사 신청", school.student_api)[0]["text"]
    assert school.student_api.get(f"/documents/{document['id']}/file").status_code == 200
