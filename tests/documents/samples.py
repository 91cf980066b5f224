"""Small files of each format, built for the test that needs them."""

import io
import zipfile

from PIL import Image

from apps.documents.parsers.child import read

RULE = "휴학은 학기 시작 30일 전까지 신청한다."


def pieces(content, name="파일"):
    return read(content.encode() if isinstance(content, str) else content, name).pieces


def holding(words, found):
    return next(piece for piece in found if words in piece.text)


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def png():
    Image.linear_gradient("L").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def paragraph(inside, shape=0):
    return f'<p paraPrIDRef="{shape}"><run>{inside}</run></p>'


def sub_list(text, more=""):
    return f"<subList>{paragraph(f'<t>{text}</t>{more}')}</subList>"


def table(*rows):
    cell = '<tc>{}<cellAddr rowAddr="{}" colAddr="{}"/><cellSpan rowSpan="{}"/></tc>'
    lines = (
        "".join(cell.format(text, at, *place) for text, *place in row)
        for at, row in enumerate(rows)
    )
    return f"<tbl>{''.join(f'<tr>{line}</tr>' for line in lines)}</tbl>"


def hwpx(body, **parts):
    head = """<head><numbering id="1"><paraHead level="1" numFormat="DIGIT">제^1조</paraHead>
    <paraHead level="2" numFormat="CIRCLED_DIGIT">^2</paraHead></numbering>
    <paraPr id="1"><heading type="NUMBER" idRef="1" level="0"/></paraPr>
    <paraPr id="2"><heading type="NUMBER" idRef="1" level="1"/></paraPr></head>"""
    return zipped(
        {
            "mimetype": "application/hwp+zip",
            "Contents/header.xml": head,
            "Contents/content.hpf": '<package><item id="1" href="BinData/1.png"/></package>',
            "Contents/section0.xml": f"<sec>{body}</sec>",
            "BinData/1.png": png(),
            **parts,
        }
    )


FIGURE = paragraph(
    f'<pic><img binaryItemIDRef="1"/><caption>{sub_list("그림 1. 교정 배치도")}</caption></pic>'
)
