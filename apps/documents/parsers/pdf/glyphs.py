"""A page's words and ruled lines, from PDFium, with y counted down from the top."""

import ctypes
import itertools
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as raw

from apps.documents.parsers.pdf.condensed import with_spaces

Box = tuple[float, float, float, float]
_THICKEST_RULE = 3
# More drawing than this is artwork or outlined text, and no table.
_MOST_PATHS = 20_000


@dataclass(slots=True)
class Word:
    text: str
    """With the space that follows it, where the file has one."""
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def is_level_with(self, top: float, bottom: float) -> bool:
        shared = min(self.bottom, bottom) - max(self.top, top)
        return shared > 0.4 * min(self.height, bottom - top)


class Upright:
    """Turns a page's own coordinates into those that a reader sees."""

    def __init__(self, page: Any) -> None:
        self.left, self.bottom, self.right, self.top = page.get_bbox()
        self.rotation = page.get_rotation()

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        if not self.rotation:
            return left - self.left, self.top - top, right - self.left, self.top - bottom
        if self.rotation == 90:
            return bottom - self.bottom, left - self.left, top - self.bottom, right - self.left
        if self.rotation == 180:
            return self.right - right, bottom - self.bottom, self.right - left, top - self.bottom
        return self.top - top, self.right - right, self.top - bottom, self.right - left


def words_of(page: Any) -> list[Word]:
    layer, upright, rectangle = page.get_textpage(), Upright(page), raw.FS_RECTF()
    handle = layer.raw
    words: list[Word] = []
    gaps: list[list[float]] = []
    word = None
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        # PDFium gives 2 for a hyphen that ends a line.
        character = "-" if code == 2 else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if character.isspace():
            if word and character not in "\r\n":
                word.text += " "
            word = None
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        left, top, right, bottom = upright.box(
            rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
        )
        if (
            word
            and abs(left - word.right) < 0.4 * (bottom - top)
            and word.is_level_with(top, bottom)
        ):
            gaps[-1].append((left - word.right) / (bottom - top))
            word.text += character
            word.right = right
        else:
            words.append(word := Word(character, left, top, right, bottom))
            gaps.append([])
    layer.close()
    for word, own in zip(words, gaps, strict=True):
        word.text = with_spaces(word.text, own)
        # Characters beyond the basic plane come as two halves.
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words


def rules_of(page: Any) -> list[Box]:
    """Stroked horizontal and vertical segments, and fills thin enough to look like them."""
    upright = Upright(page)
    found: list[Box] = []
    for count, path in enumerate(page.get_objects([raw.FPDF_PAGEOBJ_PATH])):
        if count > _MOST_PATHS:
            return []
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        for points in _subpaths(path):
            for part in itertools.pairwise(points) if stroke.value else [points]:
                xs, ys = zip(*part, strict=True)
                thin, long = sorted((max(xs) - min(xs), max(ys) - min(ys)))
                if thin <= _THICKEST_RULE < long:
                    found.append(upright.box(min(xs), min(ys), max(xs), max(ys)))
    return found


def _subpaths(path: Any) -> list[list[tuple[float, float]]]:
    matrix, container = path.get_matrix(), path.container
    while container is not None:
        matrix, container = matrix.multiply(container.get_matrix()), container.container
    subpaths: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if kind == raw.FPDF_SEGMENT_MOVETO or not subpaths:
            subpaths.append([])
        subpaths[-1].append(matrix.on_point(x.value, y.value))
        if raw.FPDFPathSegment_GetClose(segment):
            subpaths[-1].append(subpaths[-1][0])
    return subpaths
