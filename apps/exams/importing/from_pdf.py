"""Read a PDF paper: columns in order, underlines from the rules under the letters, and pictures."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import hypua2jamo
import pdfplumber
import pypdfium2
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.page import Page
from pdfplumber.utils import cluster_objects
from pdfplumber.utils.exceptions import PdfminerException

from apps.documents.parsers.pdf.glyphs import Word
from apps.documents.parsers.pdf.sight import sight_of
from apps.exams.importing.drafts import Draft, Misread
from apps.exams.importing.from_lines import read_lines
from apps.exams.importing.pdf_layout import Box, columns, pictures, underlines
from apps.exams.markup import tagged
from apps.language.text import has_hangul, normalize

MOST_PAGES = 60
_WORD_GAP = 0.15
"""Of the font's size."""
_STARTS_ITEM = re.compile(
    r"[①-⑤]|\d{1,3}\.\s|[ㄱ-ㅎ]\.|[◦○•*※]\s|\[\d+\s*[~∼～-]|[<〈]보\s*기[>〉]$|\([가-마]\)$"
)
# Korean lines break inside words. A line that starts with only a particle or an ending did.
_ENDS_A_WORD = re.compile(
    r"(?:[은는을를의에와과로다며고]|으로|에서|에게|이다|였다|었다|이며|라고|는데)[\s.,]"
)
_PAGE_NUMBER = re.compile(r"[\d\s/-]+")


@dataclass(frozen=True)
class _Line:
    text: str
    top: float
    indent: float = 0.0
    """From the left edge of its column, in letters."""
    is_full: bool = False
    is_picture: bool = False


def read_pdf(content: bytes) -> Draft:
    figures: dict[str, bytes] = {}
    try:
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            if len(pdf.pages) > MOST_PAGES:
                raise Misread("too_many", f"{len(pdf.pages)} > {MOST_PAGES}")
            masthead = pdf.pages[0].extract_text()[:200]
            erased = _erased_letters(content)
            shown = (_without(page, erased.get(at, [])) for at, page in enumerate(pdf.pages))
            lines = [line for page in shown for line in _page(page.dedupe_chars(), figures)]
    except PdfminerException as error:
        locked = isinstance(error.args[0], PDFPasswordIncorrect)
        raise Misread("password_protected" if locked else "corrupt") from None
    if not any(has_hangul(line.text) for line in lines):
        raise Misread("scanned")
    draft = read_lines(_unwrapped(lines), figures, masthead)
    return draft.with_erased("".join(letter.text for letter in own) for own in erased.values())


def _erased_letters(content: bytes) -> dict[int, list[Word]]:
    """By page. A teacher's copy often has its answers in white, or under a blot."""
    try:
        pages = pypdfium2.PdfDocument(content)
        return {at: sight_of(page).erased for at, page in enumerate(pages)}
    except pypdfium2.PdfiumError:
        raise Misread("corrupt") from None


def _without(page: Page, erased: list[Word]) -> Page:
    places = defaultdict(list)
    for letter in erased:
        places[letter.text].append(letter)

    def is_shown(item: dict[str, Any]) -> bool:
        return not any(
            abs(item["x0"] - page.cropbox[0] - letter.left) < 1
            and letter.is_level_with(
                item["top"] - page.cropbox[1], item["bottom"] - page.cropbox[1]
            )
            for letter in places.get(item.get("text", ""), [])
        )

    return page.filter(is_shown) if erased else page


def _page(page: Page, figures: dict[str, bytes]) -> list[_Line]:
    found = []
    rules = underlines(page)
    for column in columns(page):
        drawn = pictures(page, column)
        figures.update((picture.name, picture.png) for picture in drawn)
        letters = [
            letter
            for letter in page.chars
            if column.holds(letter) and not any(p.box.holds(letter) and p.hides_text for p in drawn)
        ]
        inked = [letter for letter in letters if letter["text"].strip()]
        lines = [_Line(f"<figure {p.name}>", p.box.top, is_picture=True) for p in drawn]
        if inked:
            text = Box(min(c["x0"] for c in inked), 0, max(c["x1"] for c in inked), page.height)
            rows = cluster_objects(letters, lambda c: (c["top"] + c["bottom"]) / 2, 4)
            lines += [
                _line(row, text, rules) for row in rows if any(c["text"].strip() for c in row)
            ]
        margin = page.height * 0.08
        found += [
            line
            for line in sorted(lines, key=lambda line: line.top)
            if margin < line.top < page.height - margin or not _PAGE_NUMBER.fullmatch(line.text)
        ]
    return found


def _line(letters: list[dict[str, Any]], column: Box, rules: list[Box]) -> _Line:
    letters = sorted(letters, key=lambda letter: letter["x0"])
    size = sorted(letter["size"] for letter in letters)[len(letters) // 2] or 1
    foot = sorted(letter["bottom"] for letter in letters)[len(letters) // 2]
    inked = [letter for letter in letters if letter["text"].strip()]
    left, right = inked[0]["x0"], inked[-1]["x1"]
    # A rule that is wider than the text above it is the edge of a frame or a table.
    under = [
        rule
        for rule in rules
        if abs(rule.top - foot) < size * 0.3 and left - 2 < rule.x0 and rule.x1 < right + size / 2
    ]
    pieces, end = [], letters[0]["x0"]
    for letter in letters:
        gap = " " if letter["x0"] - end > size * _WORD_GAP else ""
        end = letter["x1"]
        middle = (letter["x0"] + end) / 2
        pieces.append((gap + letter["text"], any(rule.x0 <= middle <= rule.x1 for rule in under)))
    text = "".join(
        tagged("".join(text for text, _ in group), "u" if is_underlined else "")
        for is_underlined, group in groupby(pieces, lambda piece: piece[1])
    )
    text = " ".join(normalize(hypua2jamo.translate(text)).split())
    return _Line(text, foot - size, (left - column.x0) / size, column.x1 - right < size * 2.5)


def _unwrapped(lines: list[_Line]) -> list[str]:
    """Join a line to the one above if that ran to the edge. Verse lines stop short of it."""
    joined: list[_Line] = []
    hangs = False
    for line in lines:
        above = joined[-1] if joined else None
        starts_item = bool(_STARTS_ITEM.match(line.text))
        ended = above is not None and above.text.endswith((".", "?", "]", "”"))
        indented = above is not None and line.indent > above.indent + 0.5
        if (
            not above
            or not above.is_full
            or line.is_picture
            or starts_item
            or (ended and (indented or hangs))
        ):
            joined.append(line)
            hangs = starts_item
            continue
        space = "" if _ENDS_A_WORD.match(line.text) else " "
        text = f"{above.text}{space}{line.text}".replace(f"</u>{space}<u>", space)
        joined[-1] = replace(line, text=text)
    return [line.text for line in joined]
