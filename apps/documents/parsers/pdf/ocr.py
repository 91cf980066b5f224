"""Korean OCR with Tesseract."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from apps.documents.parsers.pdf.glyphs import Word

# About an A4 page at 250 dots an inch.
LONGEST_SIDE = 2900
_SMALLEST_SIDE = 2000
_SECONDS_A_PAGE = 300
# Below this mean confidence, Tesseract was reading a photograph or a page on its side.
_LEAST_CONFIDENCE = 55
_SURE = 75
_SKEWS = [step / 4 for step in range(-20, 21)]


def recognise(picture: Image.Image, width: float) -> list[Word]:
    """The words, placed on a page of this width. None where nothing could be read."""
    grey = ImageOps.autocontrast(picture.convert("L"))
    if np.asarray(grey).std() < 1:
        return []
    scale = min(LONGEST_SIDE / max(grey.size), max(1, _SMALLEST_SIDE / max(grey.size)), 2)
    grey = grey.resize((round(grey.width * scale) or 1, round(grey.height * scale) or 1))
    for turn in (0, 90, 270, 180):
        turned = _level(grey.rotate(turn, expand=True))
        turned = _without_rules(turned)
        words, confidence = _tesseract(turned, width / turned.width, "kor")
        # English is added only where it is needed, as it turns some Korean words into Latin.
        if confidence < _SURE and not turn:
            mixed = _tesseract(turned, width / turned.width, "kor+eng")
            words, confidence = max((words, confidence), mixed, key=lambda read: read[1])
        if confidence >= _LEAST_CONFIDENCE:
            return words
    return []


def _level(grey: Image.Image) -> Image.Image:
    """Lines of text are level where the rows of pixels differ most from their neighbours."""
    ink = ImageOps.invert(grey.reduce(4))

    def sharpness(angle: float) -> tuple[float, float]:
        rows = np.asarray(ink.rotate(angle), dtype=float).sum(axis=1)
        return float((np.diff(rows) ** 2).sum()), -abs(angle)

    return grey.rotate(max(_SKEWS, key=sharpness), Image.Resampling.BICUBIC, fillcolor=255)


def _without_rules(grey: Image.Image) -> Image.Image:
    """A table's lines would be read as strokes of the syllables beside them."""
    pixels = np.array(grey)
    ink, length = pixels < 160, max(grey.size) // 20
    for marks, view in ((ink, pixels), (ink.T, pixels.T)):
        steps = np.diff(marks.astype(np.int8), axis=1, prepend=0, append=0)
        (rows, starts), (_, ends) = np.nonzero(steps == 1), np.nonzero(steps == -1)
        long = ends - starts > length
        for row, start, end in zip(rows[long], starts[long], ends[long], strict=True):
            view[max(row - 1, 0) : row + 2, start:end] = 255
    return Image.fromarray(pixels)


def _tesseract(grey: Image.Image, scale: float, languages: str) -> tuple[list[Word], float]:
    program = shutil.which("tesseract", path=Path(sys.prefix) / "bin") or "tesseract"
    options = ["-l", languages, "--psm", "6", "-c", "preserve_interword_spaces=1", "txt", "tsv"]
    with tempfile.TemporaryDirectory(prefix="gyojeong-ocr-") as scratch:
        page = Path(scratch) / "page.pgm"
        grey.save(page)
        try:
            subprocess.run(
                [program, page, page.with_suffix(""), *options],
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},
                capture_output=True,
                timeout=_SECONDS_A_PAGE,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return [], 0
        text, table = (page.with_suffix(kind).read_text("utf-8") for kind in (".txt", ".tsv"))
    words: list[Word] = []
    confidences, at, top, height = [], 0, 0.0, 0.0
    for row in (line.split("\t") for line in table.splitlines()[1:]):
        left, y, across, down = (int(value) * scale for value in row[6:10])
        if row[0] == "4":
            top, height = y, down
        elif word := row[11].strip():
            # The table parts Korean into syllables. Only the plain text has the real spaces.
            at = text.find(word, at) + len(word)
            if words and not text[at - len(word) - 1].isspace():
                words[-1].text += word
                words[-1].right = left + across
            else:
                words.append(Word(word, left, top, left + across, top + height))
            words[-1].text += " " * (text[at : at + 1] == " ")
            confidences.append(float(row[10]))
    return words, float(np.mean(confidences)) if confidences else 0
