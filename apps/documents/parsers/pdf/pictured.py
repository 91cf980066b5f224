"""Find the tables in a picture of a page, and the lines of text in each of their cells."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from apps.documents.parsers.pdf.glyphs import Box, Word
from apps.documents.parsers.pdf.ruled import ruled_cells
from apps.documents.parsers.pdf.strokes import Stroke
from apps.documents.parsers.pdf.unruled import aligned_cells

Pixels = NDArray[Any]
INK = 170
# In pixels. A smaller mark is dust, and lower text is not legible.
_LEAST_INK = 12
_LOWEST_TEXT = 10
# `ruled_cells` measures in points, and a page has about this many pixels to one.
_POINT = 3
# A rule fades out this many pixels before its real end.
_REACH = 6
# A box with more lines than this frames the page's text.
_MOST_LINES = 16
# In heights of the text. The words and lines of one cell are closer than this.
_GAP_BETWEEN_COLUMNS, _GAP_BETWEEN_ROWS = 2, 1


@dataclass(frozen=True)
class PicturedTable:
    cells: dict[Box, list[Box]]
    """Each cell's lines of text, in pixels."""
    text_height: float
    is_ruled: bool


def without_rules(grey: Image.Image, across: list[Stroke], down: list[Stroke]) -> Image.Image:
    """A table's lines would be read as strokes of the syllables beside them."""
    clean = grey.copy()
    draw = ImageDraw.Draw(clean)
    for stroke, is_down in [*((s, False) for s in across), *((s, True) for s in down)]:
        ends = [(along, round(stroke.at(along))) for along in (stroke.start - 2, stroke.end + 2)]
        draw.line(
            [end[::-1] for end in ends] if is_down else ends,
            255,
            round(stroke.thickness) + 3,
        )
    return clean


def tables_in(clean: Image.Image, across: list[Stroke], down: list[Stroke]) -> list[PicturedTable]:
    """The tables of a page whose rules were erased. One without rules may yet turn out to be a list."""
    ink, marks = _ink(clean)
    rules: list[Box] = [(s.start - _REACH, s.middle, s.end + _REACH, s.middle) for s in across]
    rules += [(s.middle, s.start - _REACH, s.middle, s.end + _REACH) for s in down]
    tables = []
    for found in ruled_cells([scaled(rule, 1 / _POINT) for rule in rules]):
        boxes = [scaled(box, _POINT) for box in _completed(found)]
        height = _text_height(marks, min(b[1] for b in boxes), max(b[3] for b in boxes))
        cells = {box: _lines(ink, box, height) for box in _parted(boxes, ink, height)}
        cells = {box: lines for box, lines in cells.items() if len(lines) <= _MOST_LINES}
        tops = [box[1] for box, lines in cells.items() if lines]
        if 1 < len(set(tops)) < len(tops):
            tables.append(PicturedTable(cells, height, is_ruled=True))
            for box in cells:
                ink[_place(box)] = False
    height = _text_height(marks, 0, clean.height)
    for aligned in aligned_cells(_phrases(ink, height), rules):
        cells = {box: _lines(ink, box, height) for box in aligned}
        tables.append(PicturedTable(cells, height, is_ruled=False))
    return tables


def scaled(box: Box, factor: float) -> Box:
    left, top, right, bottom = (factor * side for side in box)
    return left, top, right, bottom


def _place(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(round(side), 0) for side in box)
    return slice(top, bottom), slice(left, right)


def _ink(clean: Image.Image) -> tuple[Pixels, list[slice]]:
    """Without dust, and the rows that each mark covers."""
    ink = np.asarray(clean) < INK
    labels, count = ndimage.label(ink)
    sizes = np.bincount(labels[ink], minlength=count + 1)
    places = zip(ndimage.find_objects(labels), sizes[1:], strict=True)
    marks = [down for (down, _), size in places if size >= _LEAST_INK]
    ink[ink] = sizes[labels[ink]] >= _LEAST_INK / 2
    return ink, marks


def _text_height(marks: list[slice], top: float, bottom: float) -> float:
    """Most syllables have a part that is as tall as the text."""
    heights = [mark.stop - mark.start for mark in marks if top <= mark.start < bottom]
    return max(float(np.percentile(heights or [0], 90)), _LOWEST_TEXT)


def _runs(marks: Pixels) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _lines(ink: Pixels, box: Box, height: float) -> list[Box]:
    down, along = _place(box)
    inside = ink[down, along]
    bands: list[tuple[int, int]] = []
    for top, bottom in _runs(inside.any(axis=1)):
        # The parts of 으 or 금 are one line.
        if bands and bottom - bands[-1][0] <= 1.4 * height:
            top = bands.pop()[0]
        bands.append((top, bottom))
    lines: list[Box] = []
    for top, bottom in bands:
        used = np.flatnonzero(inside[top:bottom].any(axis=0))
        is_mark = bottom - top < 0.4 * height and (len(bands) > 1 or len(used) < 0.2 * height)
        # What is left of a rule lies along the cell's edge.
        is_edge = min(top, len(inside) - bottom) < 0.2 * height > bottom - top
        if not is_mark and not is_edge:
            lines.append(
                (
                    along.start + int(used[0]),
                    down.start + top,
                    along.start + int(used[-1]) + 1,
                    down.start + bottom,
                )
            )
    return lines


def _completed(boxes: list[Box]) -> list[Box]:
    """With the cells that a faded piece of the border left open."""
    xs = sorted({x for box in boxes for x in (box[0], box[2])})
    ys = sorted({y for box in boxes for y in (box[1], box[3])})
    covered = np.zeros((len(ys) - 1, len(xs) - 1), dtype=bool)
    for left, top, right, bottom in boxes:
        covered[ys.index(top) : ys.index(bottom), xs.index(left) : xs.index(right)] = True
    return boxes + [(xs[x], ys[y], xs[x + 1], ys[y + 1]) for y, x in np.argwhere(~covered)]


def _parted(boxes: list[Box], ink: Pixels, height: float) -> list[Box]:
    """A dark header hides the lines between its cells, and a faded line joins two cells.

    Unlike a merged cell, such a one has a text in each of its parts, and a gap where the line was.
    """
    for marks, gap in ((ink, _GAP_BETWEEN_COLUMNS), (ink.T, _GAP_BETWEEN_ROWS)):
        borders = sorted({box[0] for box in boxes})
        parts = (part for box in boxes for part in _parts(box, borders, marks, gap * height))
        boxes = [(top, left, bottom, right) for left, top, right, bottom in parts]
    return boxes


def _parts(box: Box, borders: list[float], ink: Pixels, gap: float) -> list[Box]:
    left, top, right, bottom = box
    inner = [x for x in borders if left < x < right]
    # Several texts in a strip may be crowded. Two need the whole gap, as 구 분 may be spread out.
    is_strip = len(inner) > 2 and right - left > 8 * (bottom - top)
    half = gap / 6 if is_strip else gap / 2
    clear = [x for x in inner if not ink[_place((x - half, top, x + half, bottom))].any()]
    parts = [(a, top, b, bottom) for a, b in itertools.pairwise([left, *clear, right])]
    # A header's corner may be blank.
    named = parts[1:] if len(parts) > 2 else parts
    return parts if clear and all(ink[_place(part)].any() for part in named) else [box]


def _phrases(ink: Pixels, height: float) -> list[Word]:
    """Runs of ink that no gap wider than a space parts. Their text is not known yet."""
    step = max(int(height // 6), 1)
    rows, columns = (side // step for side in ink.shape)
    small = np.asarray(Image.fromarray(ink.view(np.uint8) * 255).reduce(step))[:rows, :columns] > 0
    joined = ndimage.grey_closing(small, (2, max(round(0.35 * height / step), 1)))
    phrases = []
    for down, along in ndimage.find_objects(ndimage.label(joined)[0]):
        left, top, right, bottom = scaled((along.start, down.start, along.stop, down.stop), step)
        if 0.5 * height < bottom - top < 2.5 * height:
            phrases.append(Word("", left, top, right, bottom))
    return phrases
