"""A sheet as an HWPX file."""

from collections import defaultdict
from typing import Any

from hwpx import HwpxDocument

from apps.exams.markup import Line, Table
from apps.exams.printing import paragraphs as layout
from apps.exams.printing.sheet import Sheet, Style

_UNITS_A_MM = 7200 / 25.4
_ALIGNMENT = {Style.CENTRED: "CENTER", Style.CREDIT: "RIGHT", Style.VERSE: "LEFT"}
_FRAME = {"color": "#000000", "width": "0.12 mm", "offset_mm": 1, "connect": True}
# HWPX has no frame around a run that its library can write, so a boxed word is shaded.
_BOXED = "#D9D9D9"


def as_hwpx(sheet: Sheet) -> bytes:
    writer = _Writer(sheet)
    writer.masthead()
    writer.body()
    content: bytes = writer.document.to_bytes()
    return content


class _Writer:
    def __init__(self, sheet: Sheet) -> None:
        self.document: Any = HwpxDocument.new()
        self._sheet = sheet
        self._run_styles: dict[tuple[frozenset[str], bool], str] = {}
        self._images = {
            name: self.document.media.add_image(png, "png").item_id
            for name, png in sheet.figures.items()
        }

    def masthead(self) -> None:
        page, styles, side = self.document.page, self.document.styles, layout.MARGIN_MM
        page.setup(
            paper_size="A4", margins_mm={"left": side, "right": side, "top": 10, "bottom": 10}
        )
        page.set_page_number()
        lines = []
        for text, size in layout.masthead(self._sheet):
            style = styles.ensure_run(size=size, bold=text == self._sheet.title)
            lines.append(self.document.add_paragraph(text, char_pr_id_ref=style))
        styles.apply_paragraph_format(paragraphs=lines, alignment="CENTER")

    def body(self) -> None:
        self._new_paragraph().add_column_definition(
            2,
            same_gap=round(layout.GUTTER_MM * _UNITS_A_MM),
            separator_type="SOLID",
            separator_width="0.12 mm",
            separator_color="#000000",
        )
        alike = defaultdict(list)
        for item in layout.paragraphs(self._sheet.items):
            paragraph = self._new_paragraph()
            if isinstance(item, Table):
                self._table(paragraph, item)
            else:
                self._runs(paragraph, item.line, bold=item.style == Style.HEADING)
                alike[item.style, item.is_framed, item.stays_with_next].append(paragraph)
        for (style, is_framed, stays), group in alike.items():
            opens = style in (Style.STEM, Style.HEADING) and not is_framed
            hangs = style in (Style.STEM, Style.CHOICE)
            self.document.styles.apply_paragraph_format(
                paragraphs=group,
                alignment=_ALIGNMENT.get(style, "JUSTIFY"),
                line_spacing_percent=150,
                first_line_indent_mm=-5 if hangs else 3.3 if style == Style.PROSE else 0,
                spacing_before_pt=12 if opens else 0,
                spacing_after_pt=5 if opens else 0,
                keep_with_next=stays,
                border=_FRAME if is_framed else None,
            )

    def _new_paragraph(self) -> Any:
        return self.document.add_paragraph(para_pr_id_ref=0, include_run=False, inherit_style=False)

    def _table(self, paragraph: Any, table: Table) -> None:
        drawn = paragraph.add_table(
            len(table.rows),
            len(table.rows[0]),
            width=round((layout.COLUMN_MM - 2) * _UNITS_A_MM),
            border_fill_id_ref=self.document.styles.ensure_border_fill(border_color="#000000"),
        )
        for row, lines in enumerate(table.rows):
            for column, line in enumerate(lines):
                self._runs(drawn.cell(row, column).paragraphs[0], line)

    def _runs(self, paragraph: Any, line: Line, bold: bool = False) -> None:
        for piece in line.pieces:
            if piece.figure in self._images:
                size = layout.printed_size(self._sheet.figures[piece.figure])
                width, height = (round(side * _UNITS_A_MM) for side in size)
                paragraph.add_picture(self._images[piece.figure], width=width, height=height)
            else:
                paragraph.add_run(piece.text, char_pr_id_ref=self._run_style(piece.styles, bold))
        if not line.pieces:
            paragraph.add_run("")

    def _run_style(self, styles: frozenset[str], bold: bool) -> str:
        if (styles, bold) not in self._run_styles:
            self._run_styles[styles, bold] = self.document.styles.ensure_run(
                size=layout.FONT_POINTS,
                bold=bold,
                underline="u" in styles,
                highlight=_BOXED if "box" in styles else None,
                script="sup" if "sup" in styles else "sub" if "sub" in styles else None,
            )
        return self._run_styles[styles, bold]
