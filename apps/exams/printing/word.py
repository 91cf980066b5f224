"""A sheet as a DOCX file."""

import io
from collections.abc import Mapping
from typing import Any

import docx
from docx.enum.section import WD_SECTION
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from apps.exams.markup import Line, Table
from apps.exams.printing import paragraphs as layout
from apps.exams.printing.sheet import Sheet, Style

_FONT = "바탕"
_LINE = {"val": "single", "sz": "4", "space": "3", "color": "000000"}
_ALIGNMENT = {
    Style.CENTRED: WD_ALIGN_PARAGRAPH.CENTER,
    Style.CREDIT: WD_ALIGN_PARAGRAPH.RIGHT,
    Style.VERSE: WD_ALIGN_PARAGRAPH.LEFT,
}


def as_docx(sheet: Sheet) -> bytes:
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = sheet.title, sheet.header
    document.core_properties.comments = ""
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = _FONT, Pt(layout.FONT_POINTS)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), _FONT)
    normal.paragraph_format.space_after = Pt(0)
    _masthead(document, sheet)
    columns = document.add_section(WD_SECTION.CONTINUOUS)._sectPr.find(qn("w:cols"))
    for name, value in (("num", 2), ("space", Mm(layout.GUTTER_MM).twips), ("sep", 1)):
        columns.set(qn(f"w:{name}"), str(value))
    for item in layout.paragraphs(sheet.items):
        if isinstance(item, Table):
            _table(document, item, sheet.figures)
        else:
            _paragraph(document.add_paragraph(), item, sheet.figures)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _masthead(document: Any, sheet: Sheet) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(layout.MARGIN_MM)
    page.top_margin = page.bottom_margin = Mm(18)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", instr="PAGE"))
    for text, size in layout.masthead(sheet):
        paragraph = document.add_paragraph()
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        run = paragraph.add_run(text)
        run.font.size, run.bold = Pt(size), text == sheet.title


def _paragraph(paragraph: Any, item: layout.Paragraph, figures: Mapping[str, bytes]) -> None:
    if item.is_framed:
        # First, as the schema fixes the order of a paragraph's properties.
        border = _element("pBdr")
        border.extend(_element(side, **_LINE) for side in ("top", "left", "bottom", "right"))
        paragraph._p.get_or_add_pPr().append(border)
    form = paragraph.paragraph_format
    form.alignment = _ALIGNMENT.get(item.style, WD_ALIGN_PARAGRAPH.JUSTIFY)
    form.keep_with_next = item.stays_with_next
    if item.style in (Style.STEM, Style.CHOICE):
        form.left_indent, form.first_line_indent = Mm(5), Mm(-5)
    if item.style in (Style.STEM, Style.HEADING) and not item.is_framed:
        form.space_before, form.space_after = Pt(12), Pt(5)
    # Word draws a new frame wherever the indent changes, so a framed paragraph is indented by a space.
    if item.style == Style.PROSE:
        paragraph.add_run("\u3000")
    _runs(paragraph, item.line, figures, bold=item.style == Style.HEADING)


def _table(document: Any, table: Table, figures: Mapping[str, bytes]) -> None:
    drawn = document.add_table(len(table.rows), len(table.rows[0]), "Table Grid")
    for row, lines in zip(drawn.rows, table.rows, strict=True):
        for column, cell, line in zip(drawn.columns, row.cells, lines, strict=True):
            column.width = cell.width = Mm(layout.COLUMN_MM / len(lines))
            _runs(cell.paragraphs[0], line, figures)


def _runs(paragraph: Any, line: Line, figures: Mapping[str, bytes], bold: bool = False) -> None:
    for piece in line.pieces:
        run = paragraph.add_run(piece.text)
        if png := figures.get(piece.figure):
            run.add_picture(io.BytesIO(png), width=Mm(layout.printed_size(png)[0]))
        run.bold, run.underline = bold or None, "u" in piece.styles or None
        if "box" in piece.styles:
            run._r.get_or_add_rPr().append(_element("bdr", **_LINE | {"space": "0"}))
        if piece.styles & {"sup", "sub"}:
            setattr(run.font, "superscript" if "sup" in piece.styles else "subscript", True)


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
