"""The straight lines in a picture of a page, and which of them are a table's rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

# Sizes are in pixels of a page whose longer side has 2,000 to 2,900.
_THICKEST = 11
_SHORTEST = 25
# A spreadsheet's pale grid is this much darker than its paper, and a JPEG's noise is not.
_FAINTEST = 14
# Lines this close touch.
_NEAR = 4
# No letter has a stroke as long as this share of the page.
_LONGER_THAN_A_LETTER = 1 / 16


@dataclass(frozen=True)
class Stroke:
    """Along x and offset in y for one across the page, and the other way round for one down it."""

    start: int
    end: int
    middle: float
    slope: float
    thickness: float

    @property
    def length(self) -> int:
        return self.end - self.start

    def at(self, along: float) -> float:
        return self.middle + self.slope * (along - (self.start + self.end) / 2)

    def meets(self, other: "Stroke") -> tuple[float, float]:
        """Where it would cross a line that runs the other way."""
        along = other.at(self.at(other.middle))
        return along, self.at(along)

    def touches(self, other: "Stroke") -> bool:
        along, offset = self.meets(other)
        near = _NEAR + max(self.thickness, other.thickness) / 2
        return (
            self.start - near <= along <= self.end + near
            and other.start - near <= offset <= other.end + near
        )


def strokes(grey: Image.Image) -> tuple[list[Stroke], list[Stroke]]:
    pixels = np.asarray(grey)
    return _across(pixels), _across(np.ascontiguousarray(pixels.T))


def _across(pixels: NDArray[Any]) -> list[Stroke]:
    reach = _THICKEST // 2 + 1
    around = np.pad(pixels, ((reach, reach), (0, 0)), constant_values=255)
    beside = np.minimum(around[: -2 * reach], around[2 * reach :])
    # Where another line crosses, its own darkness is beside it too.
    thin = (beside.astype(np.int16) - pixels > _FAINTEST) | (pixels < 128)
    steps = np.diff(thin.view(np.int8), axis=1, prepend=np.int8(0), append=np.int8(0))
    rows, places = np.nonzero(steps)
    rows, starts, ends = rows[::2], places[::2], places[1::2]
    long = ends - starts >= _SHORTEST
    marks = np.zeros(pixels.shape, dtype=bool)
    for row, start, end in zip(rows[long], starts[long], ends[long], strict=True):
        marks[row, start:end] = True
    labels, _ = ndimage.label(marks, np.ones((3, 3)))
    found = []
    for label, (down, along) in enumerate(ndimage.find_objects(labels), 1):
        ys, xs = np.nonzero(labels[down, along] == label)
        length = along.stop - along.start
        if len(xs) <= _THICKEST * length:
            x = xs - (length - 1) / 2
            slope = float(((x - x.mean()) * ys).sum() / (x.var() * len(x)))
            middle = down.start + float(ys.mean() - slope * x.mean())
            found.append(Stroke(along.start, along.stop, middle, slope, len(xs) / length))
    return _joined(found)


def _joined(pieces: list[Stroke]) -> list[Stroke]:
    """A pale line is broken where another crosses it. Two syllables' strokes must stay apart."""
    whole = [piece for piece in pieces if piece.length < 2 * _SHORTEST]
    lines: list[Stroke] = []
    for piece in sorted((p for p in pieces if p.length >= 2 * _SHORTEST), key=lambda p: p.start):
        for at, line in enumerate(lines):
            if (
                -_THICKEST
                <= piece.start - line.end
                <= max(_THICKEST, min(piece.length, line.length) / 5)
                and abs(line.at(line.end) - piece.at(piece.start)) <= 2
            ):
                first, last = line.at(line.start), piece.at(piece.end)
                slope = (last - first) / (piece.end - line.start)
                lines[at] = Stroke(line.start, piece.end, (first + last) / 2, slope, line.thickness)
                break
        else:
            lines.append(piece)
    return whole + lines


def rules_among(
    across: list[Stroke], down: list[Stroke], size: int
) -> tuple[list[Stroke], list[Stroke]]:
    """The long lines, and the short ones that run from one of those to another."""
    long = _LONGER_THAN_A_LETTER * size
    rows = [stroke for stroke in across if stroke.length > long]
    columns = [s for s in down if s.length > long or _spans(s, rows)]
    return [s for s in across if s.length > long or _spans(s, columns)], columns


def _spans(stroke: Stroke, others: list[Stroke]) -> bool:
    reach = _THICKEST + stroke.length
    met = [
        o.middle
        for o in others
        if abs(o.at(stroke.middle) - stroke.start) < reach and stroke.touches(o)
    ]
    return bool(met) and max(met) - min(met) > _SHORTEST / 2
