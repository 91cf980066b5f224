"""A sheet as plain paragraphs and tables, for word processors.

A frame is a border on its paragraphs rather than a table cell, so it flows from column to column.
"""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from PIL import Image

from apps.exams.markup import FIGURE_DPI, Line, Piece, Table
from apps.exams.printing.sheet import Bracket, Frame, Item, Sheet, Style, Text, Together

MARGIN_MM, GUTTER_MM, COLUMN_MM = 14, 8, 87
FONT_POINTS = 9.5
_WIDEST_FIGURE_MM = COLUMN_MM - 8


@dataclass(frozen=True)
class Paragraph:
    line: Line
    style: Style
    is_framed: bool = False
    stays_with_next: bool = False


def paragraphs(items: Iterable[Item], is_framed: bool = False) -> Iterator[Paragraph | Table]:
    for item in items:
        match item:
            case Text(line, style, lead):
                pieces = (Piece(f"{lead} "), *line.pieces) if lead else line.pieces
                yield Paragraph(Line(pieces), style, is_framed, style == Style.HEADING)
            case Frame(inner, label):
                yield from _label(label, True)
                yield from paragraphs(inner, True)
            case Bracket(label, inner):
                yield from _label(f"┌─ {label} ─┐", is_framed)
                yield from paragraphs(inner, is_framed)
                yield from _label(f"└─ {label} ─┘", is_framed)
            case Together(inner):
                *leading, last = paragraphs(inner, is_framed)
                for one in leading:
                    yield one if isinstance(one, Table) else replace(one, stays_with_next=True)
                yield last if isinstance(last, Table) else replace(last, stays_with_next=False)
            case Table():
                yield item


def _label(text: str, is_framed: bool) -> Iterator[Paragraph]:
    if text:
        yield Paragraph(Line((Piece(text),)), Style.CENTRED, is_framed)


def printed_size(png: bytes) -> tuple[float, float]:
    """Width and height in millimetres."""
    with Image.open(io.BytesIO(png)) as image:
        width = min(image.width / FIGURE_DPI * 25.4, _WIDEST_FIGURE_MM)
        return width, width * image.height / image.width


def masthead(sheet: Sheet) -> list[tuple[str, float]]:
    """Its lines and their sizes in points."""
    name_box = "      반 ______   성명 ______________" if sheet.has_name_box else ""
    return [(sheet.header, 12), (sheet.title, 20), (sheet.summary + name_box, FONT_POINTS)]
