"""A PDF is read as a person sees it."""

import pytest

from apps.documents.parsers.child import read
from tests.support.pdfs import pdf

FEE = "The fee is 38,000 won."


def show(text, y=700, x=72, size=12, rise=0):
    return f"BT /F {size} Tf {rise} Ts {x} {y} Td ({text}) Tj ET "


def drawn(content, *annotations):
    """One page of these operators. It has a layer that is off, /Off, and a grey picture, /Grey."""
    names = " ".join(f"{number} 0 R" for number in range(7, 7 + len(annotations)))
    korean = "/Type/Font/BaseFont/HYSMyeongJo-Medium/Subtype"
    font = (
        f"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/K<<{korean}/Type0/Encoding/UniKS-UCS2-H"
        f"/DescendantFonts[<<{korean}/CIDFontType0/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)>>>>]>>>>"
    )
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{names}]>>/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[{names}]/Resources"
        f"<<{font}/Properties<</Off 5 0 R>>/XObject<</Grey 6 0 R>>"
        "/ExtGState<</Clear<</ca 0>>/Marker<</BM/Multiply>>>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/OCG/Name(draft)>>",
        "<</Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray/Length 1>>stream\nz\nendstream",
        *(f"<</Type/Annot{entries}>>" for entries in annotations),
    ]
    body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>".encode()


def seen(content):
    reading = read(content, "a.pdf")
    return "\n".join(p.text for p in reading.pieces), [w.code for w in reading.warnings]


SECRET = show("Double next year", 600)
BOX = "70 595 200 18 re f "


@pytest.mark.parametrize(
    "hiding",
    [
        f"{SECRET} 1 g {BOX}",
        f"{SECRET} {BOX}",
        f"{BOX} {SECRET}",
        f"{SECRET} 16 w 70 604 m 270 604 l S",
        f"{SECRET} 200 0 0 18 70 595 cm /Grey Do",
        f"1 g {SECRET}",
        f"3 Tr {SECRET}",
        f"/Clear gs {SECRET}",
        f"/OC /Off BDC {SECRET} EMC",
        f"0 0 50 50 re W n {SECRET}",
        show("Double next year", 900),
        show("Double next year", 600, size=0.5),
    ],
    ids=range(12),
)
def test_text_that_cannot_be_seen_stays_out(hiding):
    assert seen(drawn(show(FEE) + hiding)) == (FEE, ["hidden"])


@pytest.mark.parametrize(
    "around",
    [
        "0 0 0.5 rg 70 695 200 18 re f 1 g {}",
        "q 200 0 0 18 70 695 cm /Grey Do Q 1 g {}",
        "{} /Marker gs 1 1 0 rg 70 695 200 18 re f",
        "{} 60 690 220 30 re 62 692 216 26 re f*",
        "{} 72 698 m 195 698 l S",
        "20 704 m 580 704 l S {}",
        "q 200 0 0 18 70 695 cm /Grey Do Q 3 Tr {}",
    ],
    ids=["on dark", "on a picture", "highlighted", "framed", "underlined", "on a grid", "scanned"],
)
def test_text_that_can_be_seen_is_read(around):
    assert seen(drawn(around.format(show(FEE)))) == (FEE, [])


def test_a_font_that_the_file_leaves_out_changes_nothing():
    shown, secret = (
        f"BT /K 12 Tf 72 {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "
        for text, y in (("체험학습", 700), ("내부검토", 600))
    )
    content = f"{secret} 1 g {BOX} q 200 0 0 18 70 695 cm /Grey Do Q {shown}"
    assert seen(drawn(content)) == ("체험학습", ["hidden"])


def test_a_value_typed_over_a_blot_replaces_the_one_under_it():
    old = show("The fee is 45,000 won.") + show("Pay by Friday.", 680)
    new = f"1 g 126.5 696 38 14 re f 0 g {show('38,000', x=127.4)}"
    assert seen(drawn(old + new)) == (f"{FEE}\nPay by Friday.", ["hidden"])


@pytest.mark.parametrize(
    ("annotation", "code"),
    [
        ("/Subtype/Square/IC[0 0 0]/Rect[70 595 270 613]", "hidden"),
        ("/Subtype/Redact/Rect[70 595 270 613]", "hidden"),
        (
            "/Subtype/StrikeOut/Rect[70 595 270 613]/QuadPoints[70 613 270 613 70 595 270 595]",
            "struck",
        ),
    ],
)
def test_an_annotation_can_hide_or_strike(annotation, code):
    assert seen(drawn(show(FEE) + SECRET, annotation)) == (FEE, [code])


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("참가비는 #strike[45,000원]38,000원입니다.", ("참가비는 38,000원입니다.", ["struck"])),
        ("참가비는 #text(white)[비밀] 38,000원입니다.", ("참가비는 38,000원입니다.", ["hidden"])),
        ("학점은 130#super(typographic: false)[1)] 이상이다.", ("학점은 130¹⁾ 이상이다.", [])),
        ("참가비는 #underline[38,000원]입니다.", ("참가비는 38,000원입니다.", [])),
    ],
)
def test_typeset_korean(markup, expected):
    assert seen(pdf(markup)) == expected


def test_a_struck_row_of_a_table_closes_up():
    cells = "[강좌], [수강료], [로봇], [5원], strike[주산], strike[1원], [바둑], [7원]"
    expected = "강좌: 로봇 | 수강료: 5원\n강좌: 바둑 | 수강료: 7원"
    assert seen(pdf(f"#table(columns: 2, {cells})")) == (expected, ["struck"])


def test_form_values_and_typed_notes_stand_beside_their_labels():
    labels = show("Due:") + show("Place", 680) + show("Agreed", 660, 90) + show("Thanks.", 600)
    content = drawn(
        labels,
        "/Subtype/Widget/FT/Tx/T(a)/V(2026-10-23)/Rect[120 695 220 713]",
        "/Subtype/FreeText/Contents<FEFFC6B4B3D9C7A5>/Rect[130 675 220 693]",
        "/Subtype/Widget/FT/Btn/T(b)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[74 658 86 670]",
        "/Subtype/Widget/FT/Tx/T(c)/V(secret)/F 2/Rect[120 500 220 518]",
        "/Subtype/Text/Contents(note to self)/Rect[400 500 420 520]",
    )
    assert seen(content) == (
        "Due: 2026-10-23\nPlace 운동장\n☑ Agreed\nThanks.",
        ["comment", "hidden"],
    )


@pytest.mark.parametrize("colon", [":", ""])
def test_text_added_later_is_read_where_it_stands(colon):
    page = show(f"Due{colon}") + show(f"Fee{colon}", 680) + show("See the website.", 600)
    later = show("Bring lunch.", 640) + show("5 October", x=140) + show("38,000", 680, 140)
    expected = f"Due{colon} 5 October\nFee{colon} 38,000\nBring lunch.\nSee the website."
    assert " ".join(seen(drawn(page + later))[0].split()) == " ".join(expected.split())


def test_a_second_column_is_not_taken_for_values():
    left, right = (
        ["Bring these things:", "a hat and a coat,", "and some water."],
        ["We leave at nine,", "eat at twelve,", "and return at four."],
    )
    lines = [
        (text, 700 - 16 * at, x)
        for x, own in ((72, left), (320, right))
        for at, text in enumerate(own)
    ]
    text, _warnings = seen(drawn("".join(show(*line) for line in lines)))
    assert text.split() == " ".join(left + right).split()
