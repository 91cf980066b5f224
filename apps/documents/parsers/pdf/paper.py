"""Make a photograph or a scan look printed: evenly lit, dark on white, and square."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from apps.documents.parsers.pdf.strokes import Stroke, strokes

Pixels = NDArray[Any]
# Light and shade are judged on a copy this many times smaller. The sizes below are in its pixels.
_COARSE = 4
_WIDER_THAN_A_STROKE = 9
_TALLER_THAN_A_HEADER = 61
_SMALLEST_BOX = 300
# Darker than this share of the paper's tone, a cell has light text, and a plain area is no paper.
_DARK = 0.62
_DESK = 0.4
_SKEWS = [step / 4 for step in range(-28, 29)]
# Lines shorter than this share of the page say too little about its perspective.
_LONG_RULE = 0.12
# In pixels. Resampling blurs, so a smaller error is left alone.
_NEARLY_SQUARE = 3


def evenly_lit(grey: Image.Image) -> Image.Image:
    """Without shadows and shaded cells, and with light text on a dark cell turned round."""
    grey = _with_dark_boxes_inverted(grey)
    small = np.asarray(grey.reduce(_COARSE))
    paper = ndimage.grey_closing(small, _WIDER_THAN_A_STROKE)
    # Brightening the desk around a page would turn its grain into ink.
    is_desk = ndimage.maximum_filter(paper < _DESK * np.percentile(paper, 90), 5)
    # The brightest grain sets the tone, so most paper is a little darker than it.
    white = 255 / max(float(np.median(small / np.maximum(paper, 1))), 0.8)
    paper[is_desk] = 0
    tone = np.asarray(Image.fromarray(paper).resize(grey.size, Image.Resampling.BILINEAR))
    even = (np.asarray(grey, dtype=np.float32) + 1) * white / np.maximum(tone, 1)
    return ImageOps.autocontrast(Image.fromarray(even.clip(0, 255).astype(np.uint8)))


def _with_dark_boxes_inverted(grey: Image.Image) -> Image.Image:
    small = np.asarray(grey.reduce(_COARSE))
    paper = ndimage.grey_closing(small, _TALLER_THAN_A_HEADER)
    labels, _ = ndimage.label(ndimage.grey_opening(small < _DARK * paper, 3))
    pixels = np.array(grey)
    for label, tight in enumerate(ndimage.find_objects(labels), 1):
        place = tuple(slice(max(side.start - 5, 0), side.stop + 5) for side in tight)
        if labels[tight].size < _SMALLEST_BOX or not (box := _box(labels[place] == label)).any():
            continue
        region = pixels[tuple(slice(_COARSE * side.start, _COARSE * side.stop) for side in place)]
        near = ndimage.maximum_filter(box, 3).repeat(_COARSE, 0).repeat(_COARSE, 1)
        _invert(region, near[: len(region), : region.shape[1]], float(np.median(paper[place])))
    return Image.fromarray(pixels)


def _invert(region: Pixels, near: Pixels, paper: float) -> None:
    """In place, with a rule drawn around the box."""
    ground = float(np.median(region[near]))
    dark = near & (region < (3 * ground + paper) / 4)
    inside = ndimage.grey_closing(dark, 3 * _COARSE + 1)
    core = ndimage.minimum_filter(inside, 5, mode="constant")
    letters = float(np.percentile(region[core], 99.9)) if core.any() else ground
    if letters - ground > (paper - ground) / 2 > 0:
        region[core] = ((letters - region[core]) / (letters - ground)).clip(0, 1) * paper
        region[inside & ~core] = 0


def _box(dark: Pixels) -> Pixels:
    """The area, holes and all, if its holes are letters. A desk's one hole is the page."""
    filled = ndimage.binary_fill_holes(ndimage.grey_closing(dark, 5))
    holes, count = ndimage.label(filled & ~dark)
    solid = ndimage.grey_opening(filled, 6)
    if not count or solid.sum() < max(0.8 * filled.sum(), _SMALLEST_BOX):
        return np.zeros_like(dark)
    largest = np.bincount(holes.ravel())[1:].max()
    is_lettered = largest < 0.25 * filled.sum() and dark.sum() > 0.55 * filled.sum()
    return np.asarray(solid if is_lettered else np.zeros_like(dark))


def level(grey: Image.Image) -> Image.Image:
    """Lines of text are level where the rows of pixels differ most from their neighbours."""
    ink = ImageOps.invert(grey.reduce(_COARSE))

    def sharpness(angle: float) -> tuple[float, float]:
        rows = np.asarray(ink.rotate(angle)).sum(axis=1, dtype=float)
        return float((np.diff(rows) ** 2).sum()), -abs(angle)

    rough = max(_SKEWS[::2], key=sharpness)
    angle = max((rough - 0.25, rough, rough + 0.25), key=sharpness)
    return grey.rotate(angle, Image.Resampling.BICUBIC, expand=abs(angle) > 1, fillcolor=255)


def squared(grey: Image.Image, across: list[Stroke], down: list[Stroke]) -> Image.Image | None:
    """The page as if seen from straight above, judged by its outermost rules. None if it is."""
    long = _LONG_RULE * min(grey.size)
    rows = sorted((s for s in across if s.length > 2 * long), key=lambda s: s.middle)
    columns = sorted((s for s in down if s.length > long), key=lambda s: s.middle)
    if len(rows) < 2 or rows[-1].middle - rows[0].middle < long:
        return None
    top, bottom = rows[0], rows[-1]
    if len(columns) > 1 and columns[-1].middle - columns[0].middle > long:
        corners = [row.meets(side) for row in (top, bottom) for side in (columns[0], columns[-1])]
    else:
        corners = [(x, row.at(x)) for row in (top, bottom) for x in (top.start, top.end)]
    seen = np.array(corners)
    (left, right), (upper, lower) = (
        seen[:, 0].reshape(2, 2).mean(0),
        seen[:, 1].reshape(2, 2).mean(1),
    )
    square = np.array([(left, upper), (right, upper), (left, lower), (right, lower)])
    if not _NEARLY_SQUARE < np.abs(seen - square).max() < long:
        return None
    equations = []
    for (x, y), (u, v) in zip(square, seen, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    mapping = np.linalg.solve(equations, seen.ravel()).tolist()
    return grey.transform(
        grey.size, Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BICUBIC, fillcolor=255
    )


def straightened(grey: Image.Image) -> tuple[Image.Image, list[Stroke], list[Stroke]]:
    """The page, and its straight lines across and down."""
    grey = level(grey)
    across, down = strokes(grey)
    if square := squared(grey, across, down):
        return square, *strokes(square)
    return grey, across, down
