import io

import pypdfium2
import pytest

from apps.documents.blocks import Standing
from apps.documents.parsers.child import read
from tests.documents.samples import RULE, holding, pieces
from tests.support.pdfs import pdf

NAMES = ["학칙", "장학금 규정", "도서관 운영 규정", "생활관 내규", "학위 수여 세칙"]


def regulation(name):
    return [
        name,
        "제정 2001. 3. 1.",
        "제1장 총칙",
        f"제1조(목적) {name}의 목적을 정한다.",
        "부칙",
        "제1조(시행일) 공포한 날부터 시행한다.",
    ]


def book(entry):
    return [
        "한빛대학교 규정집",
        "목차",
        *(entry.format(name, at + 2) for at, name in enumerate(NAMES)),
    ]


def check(found):
    for name in NAMES:
        assert holding(f"{name}의 목적", found).heading_path == [name, "제1장 총칙", "제1조(목적)"]
    assert holding("생활관 내규", found).standing == Standing.UNSEARCHED


@pytest.mark.parametrize("entry", ["{} ········ {}", "{} {}", "{}"])
def test_each_chunk_knows_its_regulation_and_the_contents_are_not_searched(entry):
    check(pieces("\n".join(book(entry) + [line for name in NAMES for line in regulation(name)])))


def test_a_printed_book_loses_its_running_headers_and_page_numbers():
    pages = [book("{} ········ {}"), *map(regulation, NAMES)]
    body = "\n#pagebreak()\n".join("\n\n".join(lines) for lines in pages)
    found = pieces(pdf(f'#set page(header: [교무처 편찬], numbering: "- 1 -")\n{body}'))
    check(found)
    assert [piece.category for piece in found if "편찬" in piece.text or "- 3" in piece.text] == [
        "header"
    ]


def test_a_pdf_table_keeps_its_header_over_a_page_end():
    rows = "".join(f"[증명서{n}], [{n}00원], [학과]," for n in range(1, 60))
    piece = holding(
        "증명서59", pieces(pdf(f"#table(columns: 3, [종류], [수수료], [창구], {rows})"))
    )
    assert piece.page == 2 and "종류: 증명서59 | 수수료: 5900원 | 창구: 학과" in piece.text


def test_two_columns_are_read_one_after_the_other():
    left, right = "왼쪽 단의 글이다. " * 30, "오른편 칸에 적었다. " * 30
    text = "".join(piece.text for piece in pieces(pdf(f"#columns(2)[{left} #colbreak() {right}]")))
    assert text.rindex("왼") < text.index("오")


def test_a_tilted_scan_is_read_and_listed():
    page = pypdfium2.PdfDocument(
        pdf(f"#set page(height: 5cm, width: 12cm, margin: 1cm)\n{RULE}\n\n{RULE}")
    )[0]
    page.render(3).to_pil().rotate(1.5, fillcolor="white").save(file := io.BytesIO(), "PDF")
    reading = read(file.getvalue(), "스캔")
    assert "30일 전까지" in reading.pieces[0].text
    assert [(warning.code, warning.pages) for warning in reading.warnings] == [("ocr", [1])]
