import datetime
import io
import struct
import zipfile

import pytest
import xlwt

from apps.documents.parsers.child import read
from apps.files.sheets import sheets_of
from apps.files.sheets import xls as xls_reader
from apps.files.sheets.sheet import Gap
from apps.files.unreadable import Unreadable
from tests.documents.samples import zipped
from tests.files.workbooks import FEES, ods, xls, xlsx

MARCH_3 = 46084
SHOWN = [
    (150, '0"만원"', "150만원"),
    (3420000, "#,##0,", "3,420"),
    (1450000, '#,##0,"천원"', "1,450천원"),
    (0.7, "0%", "70%"),
    (1166666.67, "#,##0", "1,166,667"),
    (2.675, "0.00", "2.68"),
    (32000, '_-"₩"* #,##0_-;\\-"₩"* #,##0_-;_-"₩"* "-"_-;_-@_-', "₩32,000"),
    (0, '_-* #,##0_-;\\-* #,##0_-;_-* "-"_-;_-@_-', "-"),
    (-5, "#,##0;[Red]#,##0", "-5"),
    (3, '[$-412]General"학년"', "3학년"),
    (7, '"{"0"7호}"', "{77호}"),
    (8503051234567, "General", "8503051234567"),
    (1 / 3, "General", "0.333333333"),
    (200000123, "00-0000-0000", "02-0000-0123"),
    (1999, "00000", "01999"),
    (1.25, "[h]:mm", "30:00"),
    (0.6, "[$-412]AM/PM\\ h:mm;@", "오후 2:24"),
    (0.375, "[$-F400]h:mm:ss\\ AM/PM", "오전 9:00:00"),
    (MARCH_3, 'm"월" d"일"', "3월 3일"),
    (MARCH_3, 'yyyy"년" m"월"', "2026년 3월"),
    (MARCH_3, "yyyy.mm.dd", "2026.03.03"),
    (MARCH_3, "m/d(aaa)", "3/3(화)"),
    (MARCH_3, "[$-412]d dddd", "3 화요일"),
    (MARCH_3, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2026년 3월 3일 화요일"),
    ("김", '@" 선생님"', "김 선생님"),
]


def lines(content, name="표"):
    return [line for piece in read(content, name).pieces for line in piece.text.split("\n")]


def warnings(content):
    return [(warning.code, warning.where) for warning in read(content, "표").warnings]


def edited(content, part, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        files = {name: package.read(name) for name in package.namelist()}
    assert old in files[part]
    return zipped(files | {part: files[part].replace(old, new)})


@pytest.mark.parametrize(("value", "code", "shown"), SHOWN)
def test_a_cell_reads_as_it_is_shown(value, code, shown):
    new = xlsx(lambda sheet, style: sheet.write(0, 0, value, style(num_format=code)), [])
    old = xls(lambda sheet: sheet.write(0, 0, value, xlwt.easyxf(num_format_str=code)), [])
    assert sheets_of(new)[0].rows == sheets_of(old)[0].rows == [[shown]]


@pytest.mark.parametrize(
    ("number", "shown"), [(14, "2026-03-03"), (31, "2026년 03월 03일"), (41, "46,084")]
)
def test_a_built_in_format_is_the_korean_one(number, shown):
    content = xlsx(lambda sheet, style: sheet.write(0, 0, MARCH_3, style(num_format=number)), [])
    assert sheets_of(content)[0].rows == [[shown]]


def test_the_whole_date_is_kept_for_readers_that_compute_with_it():
    content = xlsx(lambda sheet, style: sheet.write(0, 0, MARCH_3, style(num_format="m/d")), [])
    assert sheets_of(content)[0].with_whole_dates().rows == [["2026-03-03"]]
    on_a_mac = edited(content, "xl/workbook.xml", b"<workbookPr ", b'<workbookPr date1904="1" ')
    assert sheets_of(on_a_mac)[0].dates == {(0, 0): datetime.date(2030, 3, 4)}


def _hide_column_and_row(sheet):
    sheet.col(1).hidden = sheet.row(2).hidden = True


def _ods_rows(rows):
    return "".join(
        f"<table-row visibility='{'collapse' if at == 2 else 'visible'}'>"
        + "".join(f"<table-cell><p>{cell}</p></table-cell>" for cell in row)
        + "</table-row>"
        for at, row in enumerate(rows)
    )


MORE = [*FEES, ["미술", "보통", "9,000원"]]
HIDING = {
    "xlsx": lambda: xlsx(
        lambda sheet, _: (
            sheet.set_column("B:B", options={"hidden": True}),
            sheet.set_row(2, options={"hidden": True}),
        ),
        MORE,
    ),
    "xls": lambda: xls(_hide_column_and_row, MORE),
    "ods": lambda: ods(f"<table-column/><table-column visibility='collapse'/>{_ods_rows(MORE)}"),
}


@pytest.mark.parametrize("form", HIDING)
def test_hidden_rows_and_columns_stay_out_and_are_named(form):
    content = HIDING[form]()
    assert lines(content) == [
        "안내",
        "강좌: 로봇 | 수강료: 32,000원",
        "강좌: 미술 | 수강료: 9,000원",
    ]
    assert warnings(content) == [("hidden", "안내 B:B, 3:3")]
    assert sheets_of(content)[0].rows_left_out() == {3: Gap.HIDDEN}


def test_a_web_page_saved_by_excel_hides_the_same():
    rows = "<tr><td>가<td>나<td>다<tr style='display:none'><td>라<tr><td><s>마</s>바<td>사"
    page = f"<table><col><col style='display:none'>{rows}</table>"
    assert sheets_of(page.encode())[0].rows == [["가", "", "다"], [], ["바"]]


@pytest.mark.parametrize(
    "style",
    [{"num_format": ";;;"}, {"font_color": "white"}, {"font_color": "red", "bg_color": "red"}],
)
def test_a_cell_that_cannot_be_seen_stays_out(style):
    content = xlsx(lambda sheet, made: sheet.write("B2", "교체 검토", made(**style)))
    assert "강좌: 로봇 | 수강료: 32,000원" in lines(content)
    assert warnings(content) == [("hidden", "안내 B2")]


def test_white_letters_on_a_colour_are_read():
    def fill(sheet, style):
        sheet.write_row(0, 0, FEES[0], style(font_color="white", bg_color="navy"))

    assert sheets_of(xlsx(fill))[0].rows == FEES
    dark = xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour black")
    assert sheets_of(xls(lambda sheet: sheet.write(0, 0, "강좌", dark)))[0].rows == FEES


def test_a_merged_cell_whose_corner_is_hidden_is_still_shown():
    def fill(sheet, style):
        sheet.merge_range("A2:A4", "봄", style())
        sheet.set_row(1, options={"hidden": True})

    rows = [["학기", "강좌"], ["", "주산"], ["", "로봇"], ["", "바둑"]]
    assert lines(xlsx(fill, rows))[1:] == ["학기: 봄 | 강좌: 로봇", "학기: 봄 | 강좌: 바둑"]


def _strike_in_xlsx(sheet, style):
    struck = style(font_strikeout=True)
    sheet.write_rich_string("C2", struck, "45,000원", " 32,000원")
    sheet.write_row("A3", FEES[2], struck)


def _strike_in_xls(sheet):
    struck = xlwt.easyxf("font: struck_out on")
    sheet.write_rich_text(1, 2, [("45,000원", struck.font), (" 32,000원", xlwt.Font())])
    for column, cell in enumerate(FEES[2]):
        sheet.write(2, column, cell, struck)


@pytest.mark.parametrize(
    "content", [lambda: xlsx(_strike_in_xlsx, MORE), lambda: xls(_strike_in_xls, MORE)]
)
def test_what_is_struck_through_stays_out(content):
    assert lines(content())[1:] == [
        "강좌: 로봇 | 평가: 교체 검토 | 수강료: 32,000원",
        "강좌: 미술 | 평가: 보통 | 수강료: 9,000원",
    ]
    assert warnings(content()) == [("struck", "안내 C2, A3, B3, C3")]


def test_a_row_whose_name_is_struck_does_not_take_the_name_above():
    content = xlsx(lambda sheet, style: sheet.write("A3", "바둑", style(font_strikeout=True)), MORE)
    assert "강좌: 삭제 | 평가: 우수 | 수강료: 27,000원" in lines(content)


def test_errors_unsaved_formulas_and_comments_get_a_warning():
    def fill(sheet, _style):
        sheet.write_formula("C2", "=1/0", value="#DIV/0!")
        sheet.write_formula("C3", "=2*3")
        sheet.write_formula("C4", "=2*4", value=8)
        sheet.write_comment("A2", "내부 메모")

    content = xlsx(fill, MORE)
    assert [row[2:] for row in sheets_of(content)[0].rows[1:]] == [[], [], ["8"]]
    expected = [("cell_error", "안내 C2"), ("comment", "안내 A2"), ("unsaved_formula", "안내 C3")]
    assert sorted(warnings(content)) == expected
    assert (
        sorted(warnings(edited(content, "xl/worksheets/sheet1.xml", b"<v>0</v>", b""))) == expected
    )
    assert sheets_of("가,나\n1,#REF!".encode())[0].gaps == {Gap.CELL_ERROR: [(1, 1)]}


def test_text_boxes_note_marks_and_line_breaks_are_kept():
    def fill(sheet, style):
        sheet.insert_textbox("E2", "수급자는 면제합니다")
        sheet.write_rich_string("C2", "130", style(font_script=1), "1)")
        sheet.write("B2", "밥\n국")

    sheet = sheets_of(content := xlsx(fill))[0]
    assert (
        sheet.rows[1] == ["로봇", "밥\n국", "130¹⁾"] and lines(content)[-1] == "수급자는 면제합니다"
    )


def test_a_text_box_in_xls_is_read_and_a_note_is_not():
    def shape(kind, text):
        fonts = struct.pack("<HH4xHH4x", 0, 0, len(text), 0)
        return [
            (0x5D, struct.pack("<HHH", 0x15, 18, kind)),
            (0x1B6, struct.pack("<10xHH4x", len(text), len(fonts))),
            (0x3C, b"\1" + text.encode("utf-16-le")),
            (0x3C, fonts),
        ]

    boxes = xls_reader._text_boxes([*shape(0x19, "메모"), *shape(6, "면제합니다")])
    assert list(boxes) == [("면제합니다", [(0, 0)])]


def test_a_stray_cell_far_away_is_refused_at_once():
    with pytest.raises(Unreadable) as refusal:
        sheets_of(xlsx(lambda sheet, _: sheet.write("XFD1048576", "끝")))
    assert refusal.value.cause == "cells"
