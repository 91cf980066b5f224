import functools
import io

import pillow_heif
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter

from apps.documents.parsers.child import read, read_in_child
from apps.files.unreadable import Unreadable
from tests.documents.samples import RULE, pieces
from tests.support.pdfs import pdf

pytestmark = pytest.mark.slow
FEES = [
    ["강좌", "시간", "정원", "수강료"],
    ["바둑", "14:10", "12명", "27,000원"],
    ["로봇과학", "15:35", "20명", "32,500원"],
    ["방송댄스", "16:40", "18명", "29,000원"],
]
DARK_HEADER = "fill: (_, y) => if y == 0 { navy }"


@functools.cache
def page(style="stroke: 0.6pt"):
    cells = ", ".join(f'"{cell}"' for row in FEES for cell in row)
    colour = "#show table.cell.where(y: 0): set text(white)\n" * (style == DARK_HEADER)
    source = f"""#set page(width: 18cm, height: 8cm, margin: 1cm)\n{colour}방과후학교 수강 안내
#table(columns: (1fr,) * 4, inset: 9pt, align: center, {style}, {cells})\n신청은 교무실에서 받습니다."""
    return pypdfium2.PdfDocument(pdf(source))[0].render(3).to_pil().convert("RGB")


def saved(picture, kind="PNG"):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


def tables(found):
    return [piece.table for piece in found if piece.table]


def photographed(picture):
    """Askew, nearer at one side, and on a dark desk."""
    tilted = picture.rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor="#443322")
    mapping = (1.1, 0, -60, 0, 1.1, -30, 0.00003, 0.00004)
    return tilted.transform(
        tilted.size,
        Image.Transform.PERSPECTIVE,
        mapping,
        Image.Resampling.BICUBIC,
        fillcolor="#443322",
    )


def smudged():
    picture = page().copy()
    spot = (1190, 335, 1260, 375)
    picture.paste(picture.crop(spot).filter(ImageFilter.GaussianBlur(4)), spot)
    ImageDraw.Draw(picture).line((1195, 340, 1255, 370), "black", 3)
    return picture


@pytest.mark.parametrize("style", ["stroke: 0.6pt", "stroke: none", DARK_HEADER])
def test_a_picture_keeps_its_table_between_its_text(style):
    found = pieces(saved(page(style)))
    assert [piece.text for piece in found[::2]] == [
        "방과후학교 수강 안내",
        "신청은 교무실에서 받습니다.",
    ]
    assert found[1].table == FEES


def test_a_phones_heic_photograph_is_squared_and_read(tmp_path):
    pillow_heif.from_pillow(photographed(page())).save(file := io.BytesIO(), quality=80)
    assert tables(pieces(file.getvalue(), "IMG_0001.HEIC")) == [FEES]
    (tmp_path / "cut").write_bytes(file.getvalue()[:600])
    with pytest.raises(Unreadable) as refusal:
        read_in_child(tmp_path / "cut", "IMG_0001.HEIC")
    assert refusal.value.code == "corrupt"


def test_a_scanned_page_on_its_side_keeps_its_table():
    assert tables(pieces(saved(page().rotate(90, expand=True), "PDF"))) == [FEES]


def test_a_smudged_figure_is_unsure_and_keeps_the_picture():
    picture = smudged()
    [piece] = [piece for piece in pieces(saved(picture)) if piece.table]
    assert piece.layout["unsure"] == [[2, 3]] and piece.table[1] == FEES[1]
    assert Image.open(io.BytesIO(piece.image)).size == picture.size


def test_a_table_pasted_as_a_picture_into_a_pdf_is_read():
    picture = ", ".join(map(str, saved(page().convert("L"), "JPEG")))
    reading = read(
        pdf(f"{RULE * 12}\n\n#image(bytes(({picture})))"), "소식지", scans_among_text=True
    )
    assert tables(reading.pieces) == [FEES]
    assert [(warning.code, warning.pages) for warning in reading.warnings] == [("ocr", [1])]
