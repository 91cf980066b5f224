"""Read a table's cells line by line. A figure is sure only where two readings of it agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from PIL import Image, ImageOps

from apps.documents.parsers.pdf.tesseract import BLOCK, LINE, RAW_LINE, Recognised, tesseract
from apps.language.text import has_hangul

# Tesseract's confidences. Under the first a figure is unsure, and under the second any word is read again.
_SURE, _DOUBTFUL = 80, 60
# What a figure needs in a line that is read only once: one wider than this many heights of its text.
_SURE_AT_ONCE, _WIDEST_VALUE = 88, 9
_DIGITS = re.compile(r"\d+")
# What stands for a line that has ink and yields no letters.
_UNREAD = "?"


@dataclass
class CellLine:
    picture: Image.Image
    text_height: float
    readings: list[Recognised] = field(default_factory=list)

    @property
    def best(self) -> Recognised:
        return max(self.readings, key=lambda reading: reading.least)

    @property
    def text(self) -> str:
        return "-" if self._is_dash else self.best.text or _UNREAD

    @property
    def is_unsure(self) -> bool:
        best = self.best
        if self._is_dash:
            return False
        if not (digits := _digits(best)):
            # A lone weekday or digit, misread as some other letter
            rivals = [r for r in self.readings if r.text != best.text and r.least >= _SURE]
            is_alone = sum(reading.text == best.text for reading in self.readings) < 2
            return len(best.text) < 2 and (best.least < _DOUBTFUL or (is_alone and bool(rivals)))
        least = min(confidence for text, confidence in best.tokens if _DIGITS.search(text))
        if not self.is_short:
            return least < _SURE_AT_ONCE
        agreeing = sum(_digits(reading) == digits for reading in self.readings)
        is_disputed = any(r.least >= _SURE and _digits(r) != digits for r in self.readings)
        return agreeing < 2 + is_disputed or least < _SURE

    @property
    def _is_dash(self) -> bool:
        return self.picture.height < 0.45 * self.text_height < self.picture.width * 2

    @property
    def is_short(self) -> bool:
        """A value, and no sentence. Reading sentences twice would double a letter's time."""
        return not self.is_tall and self.picture.width < _WIDEST_VALUE * self.text_height

    @property
    def is_tall(self) -> bool:
        """A title, or lines that touch."""
        return self.picture.height > 1.7 * self.text_height


def read_once(lines: Sequence[CellLine]) -> None:
    _read([line for line in lines if not line.is_tall], "kor", LINE, 32)
    _read([line for line in lines if line.is_tall], "kor", BLOCK, 32)


def read_again(lines: Sequence[CellLine]) -> None:
    """Korean's model takes a colon for a 1, and English's does not. Mistakes change with the size too."""
    lines = [line for line in lines if line.is_short]
    korean = [line for line in lines if has_hangul(line.best.text) or not line.best.text]
    bare = [line for line in lines if not has_hangul(line.best.text) or _is_doubtful_letter(line)]
    _read([line for line in korean if _needs_a_second(line.best)], "kor", RAW_LINE, 40)
    _read(bare, "eng", LINE, 32)
    _read([line for line in bare if line.is_unsure], "eng", RAW_LINE, 44)
    _read([line for line in bare if line.is_unsure], "kor+eng", LINE, 26)


def _needs_a_second(reading: Recognised) -> bool:
    return bool(_digits(reading)) or len(reading.text) < 2 or reading.least < _DOUBTFUL


def _is_doubtful_letter(line: CellLine) -> bool:
    return len(line.best.text) < 2 and line.best.least < _SURE


def _digits(reading: Recognised) -> str:
    return "".join(_DIGITS.findall(reading.text))


def _read(lines: Sequence[CellLine], languages: str, mode: str, height: int) -> None:
    pictures = []
    for line in lines:
        scale = height / line.text_height
        size = (max(round(scale * side), 1) for side in line.picture.size)
        picture = ImageOps.autocontrast(line.picture).resize((next(size), next(size)))
        # Without layout analysis, a wide margin is read as punctuation.
        margin = 0.15 if mode == RAW_LINE else 0.4
        pictures.append(
            ImageOps.expand(picture, (round(margin * height), round(0.3 * height)), 255)
        )
    for line, reading in zip(lines, tesseract(pictures, languages, mode), strict=True):
        line.readings.append(reading)
