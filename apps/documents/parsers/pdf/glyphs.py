"""A page's words, from PDFium, with y counted down from the top."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as raw

from apps.documents.parsers.pdf.condensed import with_spaces
from apps.files.looks import Look, as_read

Box = tuple[float, float, float, float]
# A raised or lowered mark is smaller than this share of the text before it, and its foot is
# higher, or its head lower, by this share. A change of font alone moves neither so far.
_MARK_SIZE, _RAISED_BY, _LOWERED_BY = 0.85, 0.18, 0.42
# In heights of the text.
_WIDEST_LETTER_GAP = 0.4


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


def words_of(layer: Any, upright: Upright, left_out: Container[int]) -> list[Word]:
    """`left_out` holds indexes of letters in the text layer."""
    handle, rectangle = layer.raw, raw.FS_RECTF()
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
        if index in left_out:
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        left, top, right, bottom = upright.box(
            rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
        )
        if (
            word
            and abs(left - word.right) < _WIDEST_LETTER_GAP * (bottom - top)
            and ((bottom == word.bottom and top < bottom) or _goes_on(word, top, bottom))
        ):
            gaps[-1].append((left - word.right) / (bottom - top))
            word.text += character
            word.right = right
        else:
            words.append(word := Word(character, left, top, right, bottom))
            gaps.append([])
    for word, own in zip(words, gaps, strict=True):
        word.text = with_spaces(word.text, own)
        # Characters beyond the basic plane come as two halves.
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _with_marks_attached(words)


def _goes_on(word: Word, top: float, bottom: float) -> bool:
    letter = Word("", word.right, top, word.right, bottom)
    return word.is_level_with(top, bottom) and not (_offset(letter, word) or _offset(word, letter))


def _offset(word: Word, beside: Word) -> Look | None:
    if word.bottom - word.top > _MARK_SIZE * (height := beside.bottom - beside.top):
        return None
    if beside.top < word.bottom < beside.bottom - _RAISED_BY * height:
        return Look.RAISED
    is_lower = beside.top + _LOWERED_BY * height < word.top and beside.bottom < word.bottom
    return Look.LOWERED if is_lower and word.top < beside.bottom else None


def _with_marks_attached(words: list[Word]) -> list[Word]:
    kept = words[:1]
    for word in words[1:]:
        before = kept[-1]
        look = _offset(word, before)
        if look and abs(word.left - before.right) < _WIDEST_LETTER_GAP * before.height:
            before.text = as_read([(before.text, Look.PLAIN), (word.text, look)])
            before.right = word.right
        else:
            kept.append(word)
    return kept
