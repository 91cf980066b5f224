"""Run Tesseract on a page, or on many single lines at once."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from apps.documents.parsers.pdf.glyphs import Word

_SECONDS_A_PAGE = 300
# Tesseract's page segmentation modes
BLOCK, LINE, RAW_LINE = "6", "7", "13"


@dataclass
class Recognised:
    words: list[Word] = field(default_factory=list)
    tokens: list[tuple[str, float]] = field(default_factory=list)
    """Each syllable or number, with a confidence from 0 to 100."""

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()

    @property
    def confidence(self) -> float:
        return sum(confidence for _, confidence in self.tokens) / max(len(self.tokens), 1)

    @property
    def least(self) -> float:
        return min((confidence for _, confidence in self.tokens), default=-1)


def tesseract(
    pictures: Sequence[Image.Image], languages: str, mode: str, scale: float = 1
) -> list[Recognised]:
    """One for each picture, and an empty one where nothing could be read."""
    found = [Recognised() for _ in pictures]
    text, table = _run(pictures, languages, mode) if pictures else ("", "")
    at, top, height = 0, 0.0, 0.0
    for row in (line.split("\t") for line in table.splitlines()[1:]):
        left, y, across, down = (int(value) * scale for value in row[6:10])
        if row[0] == "4":
            top, height = y, down
        elif word := row[11].strip():
            read = found[int(row[1]) - 1]
            # The table parts Korean into syllables. Only the plain text has the real spaces.
            at = text.find(word, at) + len(word)
            if read.words and not text[at - len(word) - 1].isspace():
                read.words[-1].text += word
                read.words[-1].right = left + across
            else:
                read.words.append(Word(word, left, top, left + across, top + height))
            read.words[-1].text += " " * (text[at : at + 1] == " ")
            read.tokens.append((word, float(row[10])))
    return found


def _run(pictures: Sequence[Image.Image], languages: str, mode: str) -> tuple[str, str]:
    program = shutil.which("tesseract", path=Path(sys.prefix) / "bin") or "tesseract"
    options = ["-l", languages, "--psm", mode, "-c", "preserve_interword_spaces=1"]
    # Light text was turned dark beforehand, and trying each doubtful line both ways is slow.
    options += ["-c", "invert_threshold=0", "txt", "tsv"]
    with tempfile.TemporaryDirectory(prefix="gyojeong-ocr-") as scratch:
        names = [Path(scratch) / f"{number}.pgm" for number in range(len(pictures))]
        for picture, name in zip(pictures, names, strict=True):
            picture.save(name)
        listing, read = Path(scratch) / "pictures", Path(scratch) / "read"
        listing.write_text("".join(f"{name}\n" for name in names), "utf-8")
        try:
            subprocess.run(
                [program, listing, read, *options],
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},
                capture_output=True,
                timeout=_SECONDS_A_PAGE,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return "", ""
        text, table = (read.with_suffix(kind).read_text("utf-8") for kind in (".txt", ".tsv"))
        return text, table
