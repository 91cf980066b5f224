"""PPTX. Each slide is a page under its title."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import pptx

from apps.documents.blocks import Block, Category, Heading, Paragraph, Parsed, Unreadable
from apps.documents.parsers import charts, limits, pictures
from apps.documents.parsers.flow import as_category, on_page
from apps.documents.parsers.grids import Cell, grid_blocks
from apps.documents.parsers.markup import number
from apps.documents.parsers.numbering import numeral

_MARGINS = ("ftr", "sldNum", "dt")
_STYLES = {
    "circleNum": "circleddigit",
    "alphaLc": "latinsmall",
    "alphaUc": "latincapital",
    "romanLc": "romansmall",
    "romanUc": "romancapital",
}
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def parse_pptx(content: bytes) -> Parsed:
    slides = pptx.Presentation(io.BytesIO(content)).slides
    if len(slides) > limits.MOST_PAGES:
        raise Unreadable("too_large", "pages")
    return Parsed([b for page, slide in enumerate(slides, 1) for b in on_page(_slide(slide), page)])


def _slide(slide: Any) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        yield Heading(" ".join(title.text_frame.text.split()), 2)
    yield from _shapes(shape for shape in slide.shapes if shape != title)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
        yield from as_category(_paragraphs(notes), Category.FOOTNOTE)


def _shapes(shapes: Iterable[Any]) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        element = shape.element
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            role, text = element.find(".//{*}ph"), _paragraphs(shape.text_frame)
            is_margin = role is not None and role.get("type") in _MARGINS
            yield from as_category(text, Category.FOOTER) if is_margin else text
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table)
        elif values := _linked(shape, "chart", "id"):
            yield from charts.chart(values)
        elif words := _linked(shape, "relIds", "dm"):
            yield from charts.diagram(words)
        elif image := _linked(shape, "blip", "embed"):
            yield from pictures.figure(image)


def _linked(shape: Any, name: str, attribute: str) -> bytes | None:
    element = shape.element.find(f".//{{*}}{name}")
    key = None if element is None else element.get(_RELATION + attribute)
    return shape.part.related_part(key).blob if key else None


def _paragraphs(frame: Any) -> list[Block]:
    blocks: list[Block] = []
    counts: dict[int, int] = {}
    for paragraph in frame.paragraphs:
        if not (text := paragraph.text.strip()):
            continue
        counts = {level: count for level, count in counts.items() if level <= paragraph.level}
        if (auto := paragraph._p.find("{*}pPr/{*}buAutoNum")) is not None:
            count = counts.get(paragraph.level, number(auto, "startAt", 1) - 1) + 1
            counts[paragraph.level] = count
            text = f"{_label(count, auto.get('type', ''))} {text}"
        blocks.append(Paragraph(text))
    return blocks


def _label(count: int, kind: str) -> str:
    value = numeral(
        count, next((_STYLES[start] for start in _STYLES if kind.startswith(start)), "")
    )
    shapes = {"Period": f"{value}.", "ParenR": f"{value})", "ParenBoth": f"({value})"}
    return next((shapes[ending] for ending in shapes if kind.endswith(ending)), value)


def _table(table: Any) -> Iterator[Block]:
    cells = [
        Cell(row, column, cell.span_height, cell.span_width, _paragraphs(cell.text_frame))
        for row, line in enumerate(table.rows)
        for column, cell in enumerate(line.cells)
        if not cell.is_spanned
    ]
    return grid_blocks(cells)
