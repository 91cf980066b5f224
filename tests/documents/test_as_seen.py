"""A document is read as a person sees it, in each format that can hide, strike or raise text."""

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from apps.documents.parsers.child import read
from tests.documents.samples import hwpx, saved, zipped

FEE = "참가비는 38,000원입니다."
HEAD = """<head><numbering id="1"><paraHead level="1" numFormat="DIGIT">제^1조</paraHead></numbering>
<paraPr id="1"><heading type="NUMBER" idRef="1" level="0"/></paraPr>
<charPr id="plain"><strikeout shape="3D"/></charPr><charPr id="raised"><supscript/></charPr>
<charPr id="struck"><strikeout shape="SOLID"/></charPr><charPr id="hidden" textColor="#FFFFFF"/></head>"""


def seen(content, name="파일"):
    reading = read(content.encode() if isinstance(content, str) else content, name)
    return "\n".join(p.text for p in reading.pieces), [w.code for w in reading.warnings]


def hangul(body):
    return hwpx(body, **{"Contents/header.xml": HEAD})


def as_hwpx(runs):
    inside = "".join(f'<run charPrIDRef="{look}"><t>{text}</t></run>' for text, look in runs)
    return hangul(f"<p>{inside}</p>")


def as_hwpml(runs):
    head = (
        '<CHARSHAPE Id="struck"><STRIKEOUT Type="Continuous"/></CHARSHAPE>'
        '<CHARSHAPE Id="raised"><SUPERSCRIPT/></CHARSHAPE><CHARSHAPE Id="hidden" TextColor="16777215"/>'
    )
    inside = "".join(f'<TEXT CharShape="{look}"><CHAR>{text}</CHAR></TEXT>' for text, look in runs)
    return f"<HWPML><HEAD>{head}</HEAD><BODY><SECTION><P>{inside}</P></SECTION></BODY></HWPML>"


def as_docx(runs, by_style=False):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for at, (text, look) in enumerate(runs):
        style = document.styles.add_style(f"s{at}", WD_STYLE_TYPE.CHARACTER)
        run = paragraph.add_run(text, style)
        font = style.font if by_style else run.font
        font.hidden, font.strike = look == "hidden", look == "struck"
        font.superscript = look == "raised"
    return saved(document)


def slide_of(deck, text=""):
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    slide.shapes.add_textbox(0, 0, 99, 99).text_frame.text = text
    return slide


def as_pptx(runs):
    paragraph = slide_of(deck := pptx.Presentation()).shapes[0].text_frame.paragraphs[0]
    for text, look in runs:
        (run := paragraph.add_run()).text = text
        if look == "hidden":
            run.font.fill.background()
        marks = {"struck": {"strike": "sngStrike"}, "raised": {"baseline": "30000"}}
        run.font._element.attrib.update(marks.get(look, {}))
    return saved(deck)


def marked_up(runs, **shapes):
    return "".join(shapes.get(look, "{}").format(text) for text, look in runs)


TAGS = {"hidden": "<span hidden>{}</span>", "struck": "<del>{}</del>", "raised": "<sup>{}</sup>"}
CSS = "<style>.hidden{display:none} p .struck{text-decoration:line-through} .raised{vertical-align:super}</style>"
FORMATS = {
    "a.hwpx": as_hwpx,
    "a.hml": as_hwpml,
    "a.docx": as_docx,
    "styled.docx": lambda runs: as_docx(runs, by_style=True),
    "a.pptx": as_pptx,
    "a.html": lambda runs: f"<p>{marked_up(runs, **TAGS)}</p>",
    "styled.html": lambda runs: f"{CSS}<p>" + "".join(f"<b class={k}>{t}</b>" for t, k in runs),
    "a.md": lambda runs: marked_up(runs, **TAGS | {"struck": "~~{}~~"}),
    "tagged.md": lambda runs: marked_up(runs, **TAGS),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("look", ["hidden", "struck"])
def test_what_is_hidden_or_struck_through_stays_out_with_a_warning(name, look):
    runs = [("참가비는 ", "plain"), ("45,000원(예정)", look), ("38,000원입니다.", "plain")]
    assert seen(FORMATS[name](runs), name) == (FEE, [look])


@pytest.mark.parametrize("name", FORMATS)
def test_a_raised_mark_is_no_digit_of_the_figure_before_it(name):
    runs = [
        ("학점은 130", "plain"),
        ("1)", "raised"),
        (" 이상", "plain"),
        ("(2026년부터)", "raised"),
    ]
    assert seen(FORMATS[name](runs), name) == ("학점은 130¹⁾ 이상(2026년부터)", [])


def test_hwp_5_keeps_its_line_through(tmp_path):
    from hwpx import HwpxDocument

    document = HwpxDocument.new()
    paragraph = document.add_paragraph("참가비는 ")
    paragraph.add_run("45,000원", strike=True)
    paragraph.add_run("38,000원입니다.")
    document.save_to_path(tmp_path / "a.hwp")
    assert seen((tmp_path / "a.hwp").read_bytes()) == (FEE, ["struck"])


def test_a_warning_names_the_place_and_never_the_hidden_words():
    (warning,) = read(as_docx([(FEE, "plain"), ("내부 검토", "hidden")]), "a").warnings
    assert warning.where == f"‘{FEE}’"
    inside = read(zipped({"a.docx": as_docx([(FEE, "plain"), ("내부", "hidden")])}), "a.zip")
    assert inside.warnings[0].where == f"a.docx ‘{FEE}’"


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY : none !important"><p>비밀</p><table><tr><td>비밀</table></div>',
        '<p style="visibility:hidden">비밀</p>',
        '<p style="opacity:0">비밀</p>',
        '<p style="font-size:0"><b>비밀</b></p>',
        '<p style="position:absolute;left:-9999px">비밀</p>',
        '<p style="color:#fff;background:#fff">비밀</p>',
        "<style>#a{display:none} p{display:block}</style><p id=a>비밀</p>",
        "<dialog>비밀</dialog>",
    ],
)
def test_html_hides_in_many_ways(hidden):
    assert seen(f"<p>{FEE}</p>{hidden}") == (FEE, ["hidden"])


@pytest.mark.parametrize(
    "shown",
    [
        '<div style="font-size:0"><p style="font-size:14px">{}</p></div>',
        '<div style="visibility:hidden"><p style="visibility:visible">{}</p></div>',
        "<style>p{{display:none}} p.on{{display:block}}</style><p class=on>{}</p>",
        "<style>@media print{{p{{display:none}}}} p::after{{display:none}}</style><p>{}</p>",
        '<!-- 본문 시작 --><p aria-hidden="true" style="opacity:0.9">{}</p>',
    ],
)
def test_html_that_only_seems_hidden_is_read(shown):
    assert seen(f"<html>{shown.format(FEE)}") == (FEE, [])


def test_hidden_items_take_no_number_and_hidden_cells_no_column():
    assert seen("<ol><li>가<li hidden>나<li>다</ol>")[0] == "1. 가\n2. 다"
    rows = "<tr><th>강좌<th hidden>평가<th>수강료<tr hidden><td>주산<td>나쁨<td>1원<tr><td>로봇<td hidden>교체<td>5원"
    assert seen(f"<table>{rows}</table>") == ("강좌: 로봇 | 수강료: 5원", ["hidden"])


def test_a_struck_row_closes_up_and_a_struck_name_is_not_filled_from_above():
    rows = [
        ["강좌", "수강료"],
        ["로봇", "5원"],
        ["~주산~", "~1원~"],
        ["~미술~", "2원"],
        ["바둑", "7원"],
    ]
    grid = (document := docx.Document()).add_table(len(rows), 2)
    for at, text in enumerate(cell for row in rows for cell in row):
        grid.cell(*divmod(at, 2)).paragraphs[0].add_run(text.strip("~")).font.strike = "~" in text
    first, *rest = ("|" + "|".join(row).replace("~", "~~") + "|" for row in rows)
    expected = "강좌: 로봇 | 수강료: 5원\n강좌: 삭제 | 수강료: 2원\n강좌: 바둑 | 수강료: 7원"
    assert seen(saved(document))[0] == seen("\n".join([first, "|---|---|", *rest]))[0] == expected


def test_tildes_that_strike_nothing_are_kept():
    text = "3~5일, 9시~~10시\n\n반가워요~~ 또 만나요~~"
    assert seen(text, "a.md") == (text.replace("\n\n", "\n"), [])


def test_white_letters_are_hidden_only_on_white():
    document = docx.Document()
    for text, place in ((FEE, document.add_table(1, 1).cell(0, 0)), ("비밀", document)):
        place.add_paragraph().add_run(text).font.color.rgb = RGBColor(255, 255, 255)
    assert seen(saved(document)) == (FEE, ["hidden"])


def test_hidden_slides_and_shapes_stay_out_and_pages_keep_their_numbers():
    deck = pptx.Presentation()
    slide_of(deck, "숨긴 장").element.set("show", "0")
    shapes = slide_of(deck, FEE).shapes
    shapes.add_textbox(-999, 0, 99, 99).text_frame.text = "밖에 둔 글"
    (off := shapes.add_textbox(0, 0, 99, 99)).text_frame.text = "끈 글"
    off.element.find(".//{*}cNvPr").set("hidden", "1")
    reading = read(saved(deck), "a")
    assert [(piece.text, piece.page) for piece in reading.pieces] == [(FEE, 2)]
    assert [(warning.code, warning.pages) for warning in reading.warnings] == [("hidden", [1, 2])]


def test_a_charts_values_read_as_they_are_shown():
    data = CategoryChartData(number_format="0%")
    data.categories = ["봄"]
    data.add_series("감면", [0.7])
    slide_of(deck := pptx.Presentation()).shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, data)
    assert seen(saved(deck))[0] == "감면 | 봄: 70%"


@pytest.mark.parametrize("change", ["del", "moveFrom", "vanish"])
def test_a_deleted_or_hidden_paragraph_in_word_takes_no_number(change):
    document = docx.Document()
    _, gone, _ = (document.add_paragraph(t, "List Number") for t in ("목적", "외박", "퇴사"))
    gone._p.pPr.append(parse_xml(f"<w:rPr {nsdecls('w')}><w:{change}/></w:rPr>"))
    if change == "vanish":
        gone.runs[0].font.hidden = True
    else:
        (tracked := OxmlElement(f"w:{change}")).append(gone.runs[0]._r)
        gone._p.append(tracked)
    assert seen(saved(document)) == ("1. 목적\n2. 퇴사", ["hidden"])


@pytest.mark.parametrize(
    "texts",
    [
        ["<deleteBegin/>(외박) 안 된다.<deleteEnd/>", "(퇴사) 신고한다."],
        ["<deleteBegin/>(외박) 안 된다.", "(외출) 안 된다.", "<deleteEnd/>(퇴사) 신고한다."],
    ],
)
def test_a_deleted_article_in_hangul_takes_no_number(texts):
    body = "".join(
        f'<p paraPrIDRef="1"><run><t>{t}</t></run></p>' for t in ["(목적) 정한다.", *texts]
    )
    found = read(hangul(body), "a").pieces
    assert [piece.heading_path[-1] for piece in found] == ["제1조(목적)", "제2조(퇴사)"]


def test_comments_are_not_read_and_get_a_warning():
    document = docx.Document()
    document.add_comment(document.add_paragraph(FEE).runs, "내부 메모")
    memo = "<ctrl><fieldBegin><subList><p><run><t>내부 메모</t></run></p></subList></fieldBegin></ctrl>"
    for content in (
        saved(document),
        hangul(f"<p><run>{memo}<t>{FEE}</t></run></p>"),
        f"<p>{FEE}</p><!-- <p>내부 메모</p> -->",
        f"{FEE}\n\n<!-- 내부\n\n메모 -->",
    ):
        assert seen(content, "a.md" if content[0] == FEE[0] else "a") == (FEE, ["comment"])
